import json
import subprocess
import sys

from tests.configs import SAMPLE


def test_two_workers_write_what_one_process_does(example, cli, tmp_path):
    lines = (SAMPLE / "questions.jsonl").read_text().splitlines()
    longer_than_a_block = "Zoë 🙂 drew it.\u2028" + "The fields lie low. " * 100
    lines[3:3] = [
        "",
        json.dumps({"id": "blank", "question": " ", "passage": "It rained."}),
        json.dumps(
            {"id": "long", "question": "Who drew it?", "passage": longer_than_a_block, "top_k": 2},
            ensure_ascii=False,
        ),
    ]
    questions = tmp_path / "questions.jsonl"
    questions.write_text("\r\n".join([*lines, '{"question": "Cut o']), encoding="utf-8-sig")
    script = example("Dask").replace("500kB", "600B")
    assert "600B" in script
    (tmp_path / "recipe.py").write_text(script)

    subprocess.run([sys.executable, "recipe.py"], cwd=tmp_path, check=True, timeout=300)

    *answers, broken = (tmp_path / "answers.jsonl").read_text().splitlines()
    _, alone, _ = cli("answer", questions, "--output", "-")
    assert answers == alone.replace(f"{questions}, line 5: ", "").splitlines()[:-1]
    assert sum("best_span_str" in answer for answer in answers) == 6
    assert "error" in json.loads(broken)

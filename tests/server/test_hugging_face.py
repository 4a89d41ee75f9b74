"""`POST /`, through Hugging Face's own client."""

import json

import pytest
from huggingface_hub import InferenceClient
from huggingface_hub.errors import HfHubHTTPError

import irbidaf
from irbidaf.text.words import split_words
from tests.configs import ROOT, SAMPLE

QUESTION, ABSENT = "Who designed the mill?", "What is the capital of Peru?"
CONTEXT = "🏭 The mill opened in 1861. It was designed by Edith Halton."


def asker(client):
    return InferenceClient(str(client.base_url), token="unused").question_answering


@pytest.fixture(autouse=True)
def _without_telemetry(monkeypatch):
    """For its user agent, the client would fetch a list from the Hub."""
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_DISABLE_TELEMETRY", True)


@pytest.fixture(scope="module")
def client(serve):
    return serve(SAMPLE / "ferry")


@pytest.mark.parametrize("top_k", [None, 1, 3])
def test_the_answers_are_the_librarys(client, reader, top_k):
    found = asker(client)(QUESTION, CONTEXT, top_k=top_k, doc_stride=128)
    assert isinstance(found, list) == (top_k == 3)
    assert [(a.answer, a.start, a.end, a.score) for a in (found if top_k == 3 else [found])] == [
        (a["text"], a["start"], a["end"], a["score"])
        for a in reader.ask(QUESTION, CONTEXT, top_k or 1)["answers"]
    ]


def test_max_answer_len_counts_words(client):
    assert asker(client)(QUESTION, CONTEXT).answer == "Edith Halton"
    found = asker(client)(QUESTION, CONTEXT, max_answer_len=1, top_k=2)
    assert [len(split_words(answer.answer)) for answer in found] == [1, 1]


def test_the_empty_answer_competes_only_when_asked_to(client, reader):
    ask = asker(client)
    empty = ask(ABSENT, CONTEXT, handle_impossible_answer=True)
    doubt = reader.ask(ABSENT, CONTEXT)["no_answer_probability"]
    assert (empty.answer, empty.start, empty.end, empty.score) == ("", 0, 0, doubt)
    assert ask(ABSENT, CONTEXT).answer
    found = ask(QUESTION, CONTEXT, handle_impossible_answer=True, top_k=50)
    assert found[0].answer == "Edith Halton"
    assert [answer.answer for answer in found].count("") == 1


def test_the_servers_own_threshold_withholds_too(serve):
    strict = serve(reader=irbidaf.load(threads=1, min_score=1, quick=True))
    assert asker(strict)(QUESTION, CONTEXT).answer == ""


def test_the_client_shows_the_cause_and_no_document_stands_in_for_a_context(client):
    with pytest.raises(HfHubHTTPError, match="the passage is empty"):
        asker(client)("Who founded the company?", "")


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"inputs": {"question": QUESTION}}, '"inputs.context" is missing'),
        ({"inputs": QUESTION}, '"inputs" must be a JSON object'),
        ({"inputs": {"question": ["\ud83d"], "context": "a"}}, '"inputs.question": Input should'),
        (
            {"inputs": {"question": QUESTION, "context": "a"}, "parameters": {"top_k": 0}},
            '"parameters.top_k" must be at least 1',
        ),
    ],
)
def test_bad_input_gets_its_place_and_cause(client, body, cause):
    reply = client.post("/", content=json.dumps(body), headers={"Content-Type": "application/json"})
    assert reply.status_code == 422
    assert cause in reply.json()["error"]


def test_the_manuals_example_runs(client, capsys, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "unused")
    code = (ROOT / "docs/serving.md").read_text().split("```python\n")[1].split("```")[0]
    assert "http://127.0.0.1:8000" in code
    exec(code.replace("http://127.0.0.1:8000", str(client.base_url)), {})
    assert "Edith Halton" in capsys.readouterr().out

import errno
import gzip
import io
import json
import os
import resource
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import irbidaf
from irbidaf.cli.output import Output
from irbidaf.files import replacing
from tests.release.pinned import RELEASE
from tests.support import PASSAGE, QUESTION, write_lines

RECORD = {"id": "q", "question": QUESTION, "context": PASSAGE, "answers": ["Edith Halton"]}
ARCHIVE = RELEASE / "word_vectors.tar.gz"
COMMANDS = {
    "answer": ["answer", "data.jsonl"],
    "report": ["report", "data.jsonl"],
    "export": ["export", ARCHIVE],
    "ensemble": ["ensemble", ARCHIVE, ARCHIVE],
}


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    write_lines(tmp_path / "data.jsonl", [RECORD])
    return tmp_path


def contents():
    return {path: path.is_file() and path.read_bytes() for path in Path().rglob("*")}


@pytest.fixture
def refused(cli):
    """Gives the last line of the error, of a command that must change nothing."""

    def run(*arguments):
        before = contents()
        status, _, errors = cli(*arguments)
        assert (status, contents()) == (2, before)
        return errors.splitlines()[-1]

    return run


@pytest.mark.parametrize("command", ["answer", "report"])
@pytest.mark.parametrize(
    ("data", "output"),
    [
        ("data.jsonl", "./absent/../data.jsonl"),
        ("~/data.jsonl", "data.jsonl"),
        ("data.jsonl#train", "~/data.jsonl"),
        ("data.jsonl", "symbolic"),
        ("hard", "data.jsonl"),
        ("-", "data.jsonl"),
    ],
)
def test_no_name_for_an_input_can_be_the_output(command, data, output, refused, monkeypatch):
    os.symlink("data.jsonl", "symbolic")
    os.link("data.jsonl", "hard")
    with open("data.jsonl") as standard_input:
        monkeypatch.setattr("sys.stdin", standard_input)
        error = refused(command, data, "--output", output)
    assert error == f"irbidaf: {output}: the output would overwrite an input"


def test_standard_output_cannot_be_appended_to_the_input(monkeypatch):
    with open("data.jsonl", "a") as appended, monkeypatch.context() as patch:
        patch.setattr("sys.stdout", appended)
        with pytest.raises(irbidaf.InputError, match="would overwrite an input"):
            Output("-", inputs=["data.jsonl"])


@pytest.mark.parametrize(
    "name", ["model.tar.gz", "best.th", "config.json", "vocabulary/tokens.txt"]
)
def test_a_runs_own_files_are_inputs(name, refused):
    shutil.copytree(RELEASE / "unfinished" / "word_vectors", "run[1]")
    shutil.copy(ARCHIVE, "run[1]/model.tar.gz")
    for command in (["export"], ["ensemble", ARCHIVE], ["answer", "data.jsonl", "--model"]):
        assert "would overwrite" in refused(*command, "~/run[1]", "--output", f"run[1]/{name}")


def test_a_folder_of_inputs_guards_all_its_files_and_a_run_only_its_own(home):
    with Output("data.jsonl", models=[home]).open() as file:
        file.write(b"new")
    assert Path("data.jsonl").read_text() == "new"
    with pytest.raises(irbidaf.InputError, match="would overwrite an input"):
        Output("data.jsonl", inputs=[home])


def test_the_bundled_reader_is_an_input(refused, monkeypatch):
    monkeypatch.setattr("irbidaf.runtime.export_file.BUNDLED", write_lines(Path("own"), ["model"]))
    assert "would overwrite" in refused("answer", "data.jsonl", "--output", "own")


@pytest.mark.parametrize("command", COMMANDS)
@pytest.mark.parametrize(
    ("output", "cause"),
    [
        ("new/", "the output must be a file, not a folder"),
        ("kept/", "the output must be a file, not a folder"),
        ("~", "the output must be a file, not a folder"),
        ("s3://bucket/out", "the output must be a local file"),
        ("kept", "the file is read-only"),
        ("absent/../kept", "the file is read-only"),
    ],
)
def test_what_cannot_be_written_is_refused(command, output, cause, refused):
    write_lines(Path("kept"), ["kept"]).chmod(0o444)
    assert refused(*COMMANDS[command], "--output", output) == f"irbidaf: {output}: {cause}"


@pytest.mark.parametrize(("command", "start"), [("answer", '{"id": "q"'), ("report", "<!doctype")])
def test_home_gzip_and_standard_output_hold_the_same(command, start, cli):
    printed = cli(*COMMANDS[command], "--output", "-")[1]
    assert printed.lower().startswith(start)
    assert cli(*COMMANDS[command], "--output", "~/new/out.gz")[0] == 0
    assert gzip.decompress(Path("new/out.gz").read_bytes()).decode() == printed
    assert sorted(os.listdir()) == ["data.jsonl", "new"]


@pytest.mark.parametrize("command", ["export", "ensemble"])
def test_a_model_can_go_to_standard_output(command, cli, monkeypatch):
    with open("model", "w") as redirected, monkeypatch.context() as patch:
        patch.setattr("sys.stdout", redirected)
        assert cli(*COMMANDS[command], "--output", "-")[0] == 0
    assert irbidaf.load("model").ask(QUESTION, PASSAGE)["best_span_str"] == "Edith Halton"


def test_an_ensemble_is_gzipped_once_and_an_export_never(cli, refused):
    assert "leave off the .gz" in refused(*COMMANDS["export"], "--output", "my.irbidaf.gz")
    assert cli(*COMMANDS["ensemble"], "--output", "~/both.tar.gz")[1] == "Wrote ~/both.tar.gz\n"
    assert b"config.json" in gzip.decompress(Path("both.tar.gz").read_bytes())


def test_the_longest_name_can_be_written(cli):
    assert cli("answer", "data.jsonl", "--output", "a" * 255)[0] == 0
    assert json.loads(Path("a" * 255).read_text())["id"] == "q"


def test_a_failed_write_names_the_users_file():
    write_lines(Path("out.gz"), ["kept"])
    before, limits = contents(), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, limits[1]))
    try:
        with pytest.raises(OSError, match=r"too large: 'out\.gz'"), Output("out.gz").open() as file:
            file.write(bytes(range(256)))
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert contents() == before


@pytest.mark.parametrize("output", ["data.jsonl/out", "data.jsonl/deeper/out"])
def test_a_file_in_the_place_of_a_folder_is_blamed_on_the_output(output, refused):
    error = refused("answer", "data.jsonl", "--output", output)
    assert error == f"irbidaf: {output}: Not a directory"


def test_another_files_fault_is_not_blamed_on_the_output():
    with pytest.raises(FileNotFoundError, match="absent"), replacing("out"):
        Path("absent").read_text()


def test_a_full_standard_output_is_named(cli, monkeypatch):
    class Full(io.FileIO):
        def write(self, data):
            if os.path.samestat(os.fstat(self.fileno()), os.stat("full")):
                raise OSError(errno.ENOSPC, "No space")
            return super().write(data)

    with io.TextIOWrapper(io.BufferedWriter(Full("full", "w"))) as full, monkeypatch.context() as m:
        m.setattr("sys.stdout", full)
        status, _, errors = cli("answer", "data.jsonl", "--output", "-")
    assert (status, errors.splitlines()[-1]) == (2, "irbidaf: standard output: No space")


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_leaves_the_old_file_and_no_traceback(number):
    """The folder is also the home, where onnxruntime's telemetry would leave a device id."""
    write_lines(Path("out"), ["kept"])
    before = contents()
    program = (
        "import signal, sys; signal.signal(signal.SIGINT, signal.default_int_handler);"
        "from irbidaf.cli.main import main; sys.exit(main())"
    )
    command = [sys.executable, "-c", program, "answer", "-", "--output", "out"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stderr.read(1)  # the progress bar: it now waits for its questions
        assert len(list(Path().glob(".out.*.partial"))) == 1
        process.send_signal(number)
        assert process.wait(60) == 128 + number
        assert b"Traceback" not in process.stderr.read()
    assert contents() == before


@pytest.mark.parametrize(
    ("closing", "paths", "expected"),
    [
        ("<&-", [], (2, "", "irbidaf: -: the text is empty\n")),
        (">&-", ["mill.txt"], (0, "", "")),
        ("2>&-", ["missing.txt"], (2, "", "")),
    ],
)
def test_a_closed_stream_is_like_the_null_device(closing, paths, expected):
    Path("mill.txt").write_text(PASSAGE)
    program = "import sys; from irbidaf.cli.main import main; sys.exit(main())"
    command = [sys.executable, "-c", program, "ask", QUESTION, *paths]
    done = subprocess.run(
        ["sh", "-c", f'"$@" {closing}', "sh", *command], capture_output=True, text=True
    )
    assert (done.returncode, done.stdout, done.stderr) == expected


def test_a_signal_is_quiet_even_if_a_library_turns_it_into_an_error(cli, monkeypatch):
    def interrupted_import(name):
        try:
            signal.raise_signal(signal.SIGTERM)
        except BaseException:
            raise ImportError(name) from None

    monkeypatch.setattr("irbidaf.cli.main.import_module", interrupted_import)
    assert cli("answer") == (143, "", "")
    assert signal.getsignal(signal.SIGTERM) == signal.SIG_DFL


@pytest.mark.parametrize("command", [["configs"], ["index", "mill.txt", "--output"]])
def test_a_folder_is_named_by_the_same_rules(command, cli, refused):
    Path("mill.txt").write_text(PASSAGE)
    assert refused(*command, "-") == "irbidaf: -: the output must be a local folder"
    assert cli(*command, "~/mine")[0] == 0
    assert sorted(os.listdir()) == ["data.jsonl", "mill.txt", "mine"]

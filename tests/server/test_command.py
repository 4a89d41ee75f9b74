import json
import signal
import socket
import subprocess
import sys
import time

import pytest

from irbidaf.cli.main import main
from tests.configs import ROOT, SAMPLE


def test_term_lets_a_request_finish_and_no_text_is_logged():
    program = "import sys; from irbidaf.cli.main import main; sys.exit(main())"
    command = [sys.executable, "-c", program, "serve", SAMPLE / "ferry", "--port", "0", "--quick"]
    body = json.dumps({"question": "Who founded the company?"}).encode()
    head = (
        "POST /ask?founded HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n"
        f"Content-Length: {len(body)}\r\nExpect: 100-continue\r\n\r\n"
    )
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, cwd=ROOT, text=True, **pipes) as server:
        try:
            host, port = server.stdout.readline().split()[2].removeprefix("http://").split(":")
            assert host == "127.0.0.1"
            with socket.create_connection((host, port), timeout=60) as connection:
                connection.sendall(head.encode())
                assert b"100 Continue" in connection.recv(1000)
                server.send_signal(signal.SIGTERM)
                time.sleep(0.5)
                connection.sendall(body)
                reply = connection.makefile("rb").read()
            assert (server.wait(60), server.stdout.read()) == (143, "")
        finally:
            server.kill()
    assert reply.startswith(b"HTTP/1.1 200")
    assert b"Agnes Tulloch" in reply


def test_without_the_extra_every_module_imports_and_the_command_says_what_to_install():
    program = """
import importlib, pkgutil, sys
sys.modules.update(dict.fromkeys(["fastapi", "starlette", "uvicorn", "pydantic", "filelock"]))
import irbidaf.cli.main, irbidaf.server
for module in pkgutil.iter_modules(irbidaf.server.__path__, "irbidaf.server."):
    importlib.import_module(module.name)
sys.exit(irbidaf.cli.main.main(["serve"]))"""
    ended = subprocess.run([sys.executable, "-c", program], cwd=ROOT, capture_output=True)
    assert (ended.returncode, b"[serve] extra" in ended.stderr) == (2, True)


@pytest.mark.parametrize(
    ("labels", "cause"),
    [("notes.txt", "overwrite an input"), ("l.jsonl.gz", "plain file"), (".", "not a folder")],
)
def test_labels_that_could_not_be_kept_stop_the_start(labels, cause, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "notes.txt").write_text("Edith built it.")
    assert main(["serve", ".", "--port", "0", "--labels", labels]) == 2
    assert cause in capsys.readouterr().err


def test_a_port_in_use_is_named(capsys):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert main(["serve", "--port", str(port)]) == 2
    assert f"127.0.0.1:{port}: Address already in use" in capsys.readouterr().err

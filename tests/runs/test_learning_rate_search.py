import pytest

from irbidaf import InputError
from irbidaf.runs.lock import taking_over
from tests.support import allennlp, write_lines


@pytest.fixture
def config_file(tiny_config, tmp_path, monkeypatch):
    monkeypatch.setattr("allennlp.commands.import_plugins", lambda: None)
    config = tiny_config("fast", "{validation_data_path: 'never read.json'}")
    return write_lines(tmp_path / "config.jsonnet", [config])


def test_the_plot_is_saved_even_if_the_loss_overflows(config_file, tmp_path):
    allennlp("find-lr", config_file, "-s", tmp_path / "lr", "--num-batches", 11, "--end-lr", 1e30)
    assert (tmp_path / "lr" / "lr-losses.png").read_bytes().startswith(b"\x89PNG")


def test_a_live_runs_folder_is_not_emptied(config_file, tmp_path):
    with taking_over(tmp_path), pytest.raises(InputError, match="another run is training"):
        allennlp("find-lr", config_file, "-s", tmp_path, "--force")
    assert config_file.exists()

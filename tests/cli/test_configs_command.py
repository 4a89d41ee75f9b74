from fixtures.make_sample import sample_files
from tests.configs import FOLDER, NAMES, SAMPLE


def test_it_copies_every_config_and_the_sample(cli, tmp_path):
    assert cli("configs", tmp_path)[0] == 0
    for name in NAMES:
        copy = tmp_path / "training_config" / f"{name}.jsonnet"
        assert copy.read_text() == (FOLDER / f"{name}.jsonnet").read_text()
    assert (tmp_path / "fixtures" / "sample" / "train.json").is_file()


def test_it_keeps_an_edited_file(cli, tmp_path):
    cli("configs", tmp_path)
    edited = tmp_path / "training_config" / "fast.jsonnet"
    edited.write_text("{}")
    status, _, errors = cli("configs", tmp_path)
    assert (status, edited.read_text()) == (2, "{}")
    assert str(edited) in errors


def test_the_sample_is_what_its_script_makes():
    for name, content in sample_files().items():
        assert (SAMPLE / name).read_text() == content

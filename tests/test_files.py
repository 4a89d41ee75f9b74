import gzip

import pytest

from irbidaf import InputError
from irbidaf.files import open_local


@pytest.mark.parametrize("name", ["-", "~"])
def test_a_local_file_is_read_as_it_is_whatever_its_name(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / name).write_bytes(content := gzip.compress(b"text"))
    with open_local(name) as file:
        assert file.read() == content


def test_a_local_file_that_cannot_be_opened_is_named(tmp_path):
    with pytest.raises(InputError, match="absent: No such file"), open_local(tmp_path / "absent"):
        pass

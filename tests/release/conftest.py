"""What irbidaf 0.1.0 stored and offered. These tests use only names that its manual gave."""

import shutil

import pytest

from tests.release.pinned import RELEASE


@pytest.fixture
def in_release(tmp_path, monkeypatch):
    """Works in a copy of the fixtures, whose configs name their files by relative paths."""
    monkeypatch.chdir(shutil.copytree(RELEASE, tmp_path / "release"))

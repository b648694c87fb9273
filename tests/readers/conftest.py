from pathlib import Path

import pytest

import fastcolloc as fc


@pytest.fixture
def read_as(tmp_path, monkeypatch):
    """Saves some text or bytes under a name, in an empty folder, and reads that file."""
    monkeypatch.chdir(tmp_path)

    def read_as(name, content, **options):
        Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
        return fc.read(name, **options)

    return read_as

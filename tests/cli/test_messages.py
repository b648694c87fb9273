"""The command words the library's errors from their fields, and protects its input."""

import gzip
import sys
from pathlib import Path

import pytest

from fastcolloc.cli import main


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in.txt").write_text("new york\n" * 5)


@pytest.mark.parametrize("name", ["min_count data.txt", "St. list.txt", "top=5 encoding=.txt"])
def test_a_file_keeps_its_name(name, capsys):
    Path(name).write_bytes("물".encode("cp949"))
    for arguments, advice in [([], "--encoding 'cp949'"), (["in.txt", "--stopwords"], "as UTF-8")]:
        assert main(["collocations", *arguments, name]) == 1
        message = capsys.readouterr().err
        assert message.startswith(f"fastcolloc: {name}, line 1: it is not utf-8 text (")
        assert advice in message


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("collocations missing -n 1-3", "as in -n 2-3"),
        ("collocations missing -n 17", "-n must be"),
        ("collocates a missing --window 0,0", "--window must reach"),
        ("concordance a missing --top -1", "--top must be"),
        ("ppmi missing -o m --weights 1,2", "--weights must have"),
        ("ppmi missing -o m --smoothing 2", "--smoothing must be"),
        ("embed missing -o v --power 2", "--power must be"),
        ("collocations in.txt --include yrok", "warning: --include: none of these"),
    ],
)
def test_options_are_named_as_flags_and_checked_before_reading(line, message, capsys):
    main(line.split())
    assert message in capsys.readouterr().err


@pytest.mark.parametrize("source", [[], ["-"], ["file://{}"], ["simplecache::file://{}"]])
def test_no_input_is_written_over(source, monkeypatch, capsys):
    with open("in.txt") as redirected:
        monkeypatch.setattr(sys, "stdin", redirected)
        names = [name.format(Path("in.txt").resolve()) for name in source]
        assert main(["merge", *names, "-o", "in.txt"]) == 1
    assert "among the files to read" in capsys.readouterr().err
    assert Path("in.txt").read_text() == "new york\n" * 5


def test_a_table_may_be_compressed():
    assert main(["collocations", "in.txt", "-o", "x.tsv.gz"]) == 0
    assert gzip.decompress(Path("x.tsv.gz").read_bytes()).startswith(b"words\tcount")

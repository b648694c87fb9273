"""Datasets as folders, Zstandard, and files on a web server."""

import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pyarrow as pa
import pytest
from pyarrow import parquet

import fastcolloc as fc
from fastcolloc._util.files import import_compression


def test_the_markers_of_a_dataset_are_passed_over(tmp_path):
    (tmp_path / "_temporary").mkdir()
    for name in ("part-0.parquet", "_temporary/part-1.parquet"):
        parquet.write_table(pa.table({"text": ["a b"]}), tmp_path / name)
    for name in ("_SUCCESS", "_metadata"):
        (tmp_path / name).write_text("junk")
    assert list(fc.read(tmp_path, column="text")) == [["a", "b"]]


def test_an_underscore_hides_no_text(tmp_path):
    (tmp_path / "_intro.txt").write_text("a")
    (tmp_path / "b.txt").write_text("b")
    assert list(fc.read(tmp_path)) == [["a"], ["b"]]


def test_zstandard(read_as):
    try:
        packed = import_compression("zstd").compress(b'{"t": "a b"}\n')
    except ImportError:
        pytest.skip("needs the extra zstd")
    assert list(read_as("a.jsonl.zst", packed * 2, column="t")) == [["a", "b"]] * 2
    with pytest.raises(ValueError, match="cut short"):
        read_as("a.zst", packed[:-3])
    with pytest.raises(ValueError, match="damaged"):
        read_as("a.zst", b"plain words here")


@pytest.fixture
def url(tmp_path, monkeypatch):
    """The folder `tmp_path` on Python's own server, which has no ranges."""
    pytest.importorskip("aiohttp")
    monkeypatch.setattr(SimpleHTTPRequestHandler, "log_message", lambda *_: None)
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_large_file_from_a_server_without_ranges(url, tmp_path):
    (tmp_path / "large.txt").write_text("one two three\n" * 600_000)
    parquet.write_table(pa.table({"text": ["a b"]}), tmp_path / "a.parquet")
    assert fc.read(f"{url}/large.txt").n_tokens == 1_800_000
    assert list(fc.read(f"{url}/a.parquet", column="text")) == [["a", "b"]]


@pytest.mark.parametrize("path", ["texts", "texts/"])
def test_the_url_of_a_folder_gives_its_files_and_not_its_listing(url, tmp_path, path):
    (tmp_path / "texts").mkdir()
    (tmp_path / "texts" / "a.txt").write_text("one")
    (tmp_path / "texts" / "b.html").write_text("<!DOCTYPE html><p>two &amp; three")
    assert list(fc.read(f"{url}/{path}")) == [["one"], ["two", None, "three"]]

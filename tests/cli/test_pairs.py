"""The command `pairs`, and rankings as pictures and graphs."""

import csv
import io
from pathlib import Path

import pytest

import fastcolloc as fc
from fastcolloc.cli import main

TEXT = "night/N falls/V on/P city/N\n" * 5 + "city/N lights/N at/P night/N\n" * 6


@pytest.fixture(autouse=True)
def corpus(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.txt").write_text(TEXT)
    return fc.read("a.txt", format="tagged")


def run(options):
    return main(f"pairs a.txt --format tagged {options}".split())


def list_pairs(capsys):
    rows = csv.DictReader(io.StringIO(capsys.readouterr().out), delimiter="\t")
    return [(row["words"], float(row["npmi"])) for row in rows]


@pytest.mark.parametrize(
    ("option", "window", "unique"),
    [("", 5, True), ("--window document", "document", True), ("--window 0,2", (0, 2), False)],
)
def test_pairs_are_ranked_once_where_order_does_not_matter(option, window, unique, corpus, capsys):
    assert run(option) == 0
    ranking = fc.count_pairs(corpus, window).rank(min_count=5, unique=unique)
    assert list_pairs(capsys) == [(" ".join(row.words), row.score) for row in ranking] != []


def test_words_are_chosen_by_their_tags(capsys):
    assert run("--keep-tags N --min-count 7") == 0
    assert [words for words, _ in list_pairs(capsys)] == ["city/N night/N"]


@pytest.mark.parametrize(
    ("options", "status", "message"),
    [
        ("--min-count 50", 0, "no pairs: --min-count removed the last"),
        ("--min-score 5", 0, "no pairs: --min-score removed the last"),
        ("--hide-tags", 1, "--hide-tags needs -o"),
        ("-o a.dot", 1, ".graphml, .gexf"),
    ],
)
def test_messages(options, status, message, capsys):
    assert run(options) == status
    assert message in capsys.readouterr().err


@pytest.mark.parametrize("kind", ["graphml", "gexf"])
def test_graph_files(kind):
    networkx = pytest.importorskip("networkx")
    assert run(f"--window document -o a.{kind}") == 0
    graph = getattr(networkx, f"read_{kind}")(f"a.{kind}")
    assert (graph.is_directed(), graph.edges["night/N", "city/N"]["count"]) == (False, 11)


def test_a_network_without_tags():
    matplotlib = pytest.importorskip("matplotlib")
    with matplotlib.rc_context({"svg.fonttype": "none"}):
        assert run("--plot network --hide-tags -o a.svg") == 0
    assert ">night</text>" in Path("a.svg").read_text("utf-8")

import io

import numpy as np
import pytest
from support import split

import fastcolloc as fc

pytest.importorskip("matplotlib").use("agg")
pyplot = pytest.importorskip("matplotlib.pyplot")

DOCS = split("tea tea _x $a$ | tea _x | _ | $a$ _x")


@pytest.fixture(autouse=True)
def close_figures():
    yield
    pyplot.close("all")


def read_legend(ax):
    ax.figure.savefig(io.BytesIO(), format="svg")
    return [text.get_text() for text in ax.get_legend().get_texts()]


def test_a_line_for_each_item_and_no_point_for_an_empty_group():
    found = fc.frequencies(DOCS, ["tea", "_x", "$a$"], by=[1990, 1991, 1995, 2010])
    ax = fc.plot.trend(found)
    assert ax.lines[0].get_xydata().tolist() == [[1990, 5e5], [1991, 5e5], [2010, 0]]
    assert read_legend(ax) == ["tea", "_x", "$a$"]
    assert not any(text.get_parse_math() for text in ax.get_legend().get_texts())
    lines = fc.plot.trend(found[1:5]).lines
    assert [line.get_xdata().tolist() for line in lines] == [[1991, 2010], [1990]]


def test_dates_and_names_as_groups():
    dates = np.array(["2019-01-05", "2019-01-06", "2019-02-01", "2019-07-01"], "datetime64[D]")
    ax = fc.plot.trend(fc.frequencies(DOCS, ["tea"], by=dates, every="month"))
    assert read_legend(ax) == ["tea"]
    assert np.diff(ax.lines[0].get_xydata()[:, 0]).tolist() == [181]
    ax = fc.plot.trend(fc.frequencies(DOCS, ["tea"], by=["b", "a", "a", "b"]))
    assert [label.get_text() for label in ax.get_xticklabels()] == ["a", "b"]


def test_tags_can_be_left_out():
    corpus = fc.Corpus.from_tokens([[("and/or", "CC"), ("tea", "N")]] * 2)
    for items in (["and/or/CC tea/N"], fc.count_ngrams(corpus)):
        found = fc.frequencies(corpus, items, by="document")
        assert read_legend(fc.plot.trend(found)) == ["and/or/CC tea/N"]
        assert read_legend(fc.plot.trend(found, tags=False)) == ["and/or tea"]


def test_what_cannot_be_drawn():
    with pytest.raises(TypeError, match=r"use fc\.frequencies"):
        fc.plot.trend(fc.collocations(DOCS))
    with pytest.raises(ValueError, match="Count with by="):
        fc.plot.trend(fc.frequencies(DOCS, ["tea"]))
    with pytest.raises(ValueError, match="no rows"):
        fc.plot.trend(fc.frequencies(DOCS, [], by="document"))
    with pytest.raises(ValueError, match="found 41 items"):
        fc.plot.trend(fc.frequencies(DOCS, ["tea"] * 41, by="document"))

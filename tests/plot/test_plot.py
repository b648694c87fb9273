"""What the plots draw. No test needs a font with Hangul."""

import io
import warnings

import pytest
from support import NEW_YORK

import fastcolloc as fc
from fastcolloc import plot
from fastcolloc.plot import _labels

matplotlib = pytest.importorskip("matplotlib")
matplotlib.use("agg")
pyplot = pytest.importorskip("matplotlib.pyplot")

RANKING = fc.collocations(NEW_YORK, (2, 3), min_count=1)
DRAW = {
    "bars": lambda words, **ax: plot.bars(fc.collocations([words], min_count=1), **ax),
    "network": lambda words, **ax: plot.network(fc.collocations([words], min_count=1), **ax),
    "heatmap": lambda words, **ax: plot.heatmap(fc.count_pairs([words]), words, **ax),
}


@pytest.fixture(autouse=True)
def close_figures():
    yield
    pyplot.close("all")


def iterate_texts(ax):
    ax.figure.savefig(io.BytesIO(), dpi=30)
    return " ".join(text.get_text() for text in [*ax.texts, *ax.get_yticklabels()])


def test_bars_show_the_best_scores_from_the_top():
    ax = plot.bars(RANKING, top=3)
    assert [bar.get_width() for bar in ax.patches] == RANKING.scores[:3].tolist()
    assert [label.get_text() for label in ax.get_yticklabels()] == [
        " ".join(row.words) for row in RANKING[:3]
    ]
    assert (ax.yaxis_inverted(), ax.get_xlabel()) == (True, "npmi")


def test_a_heatmap_shows_the_scores_of_the_whole_table():
    pairs, words = fc.count_pairs(NEW_YORK, (0, 2)), ["york", "is", "new"]
    scores = dict(zip(pairs, pairs.score("pmi"), strict=True))
    drawn = plot.heatmap(pairs, words, measure="pmi").images[0].get_array()
    assert drawn.tolist() == [[scores.get((a, b)) for b in words] for a in words]


def test_a_bare_form_stands_for_every_tag():
    pairs = fc.count_pairs([[("saw", "N"), ("saw", "V"), ("it", "P")]])
    assert iterate_texts(plot.heatmap(pairs, ["saw"])) == "saw/N saw/V"


@pytest.mark.parametrize("kind", DRAW)
def test_tags_can_be_left_out(kind):
    words = ["night/N", "sky/N"]
    draw = {"bars": plot.bars, "network": plot.network}.get(kind)
    tagged = [[tuple(word.split("/")) for word in words]]
    arguments = [fc.collocations(tagged, min_count=1)] if draw else [fc.count_pairs(tagged), words]
    draw = draw or plot.heatmap
    assert "night/N sky/N" in iterate_texts(draw(*arguments))
    assert "night sky" in iterate_texts(draw(*arguments, tags=False))


@pytest.mark.parametrize("kind", DRAW)
def test_words_are_never_maths_and_given_axes_are_used(kind):
    ax = pyplot.subplots()[1]
    assert DRAW[kind]([r"$\nosuch$", "$5", "a\0"], ax=ax) is ax
    assert r"$\nosuch$" in iterate_texts(ax)
    assert len(pyplot.get_fignums()) == 1


@pytest.mark.parametrize("kind", DRAW)
def test_one_warning_where_no_font_has_hangul(kind, monkeypatch):
    bundled = [
        entry
        for entry in matplotlib.font_manager.fontManager.ttflist
        if entry.fname.startswith(matplotlib.get_data_path())
    ]
    monkeypatch.setattr(_labels, "_installed", lambda fonts: bundled)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        iterate_texts(DRAW[kind](["한글", "좋", "ᆫ"]))
    assert len(caught) == 1
    assert "NanumGothic" in str(caught[0].message)


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize("kind", DRAW)
def test_hangul_is_drawn_with_a_font_that_has_it(kind):
    if _labels._font_with(set("한글")) is None:
        pytest.skip("no font with Hangul is installed")
    before = list(matplotlib.rcParams["font.family"])
    drawn = iterate_texts(DRAW[kind](["한글", "ᆫ"]))
    assert ("한글" in drawn, "ㄴ" in drawn) == (True, True)
    assert matplotlib.rcParams["font.family"] == before


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: plot.bars(RANKING[:0]), ValueError, "no rows"),
        (lambda: plot.bars(RANKING, top=0), ValueError, "top must"),
        (lambda: plot.bars([("a", 1)]), TypeError, "must be a Ranking"),
        (lambda: plot.network(RANKING, ax="here"), TypeError, "ax must"),
        (lambda: plot.network(fc.compare(NEW_YORK, NEW_YORK[:2], 1)), ValueError, "draw bars"),
        (lambda: plot.heatmap(RANKING, ["new"]), TypeError, "PairCounts"),
        (lambda: plot.heatmap(fc.count_pairs(NEW_YORK), ["yrok"]), ValueError, "mean 'york'"),
        (lambda: plot.heatmap(fc.count_pairs(NEW_YORK), "new"), TypeError, "list of strings"),
    ],
)
def test_bad_arguments_open_no_figure(call, error, message):
    with pytest.raises(error, match=message):
        call()
    assert pyplot.get_fignums() == []

"""The filters, positions, depth and groups of collocates, against plain loops and plain calls."""

from collections import Counter, defaultdict

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import block_sizes, documents, split, tiny_blocks, workers

import fastcolloc as fc

pytestmark = pytest.mark.filterwarnings("ignore:pattern", "ignore:.*label")

nodes = st.sampled_from(["a", "b", "a a", fc.pattern('"a"+'), fc.pattern('"b" []? "a|c"')])
sides = st.sampled_from([(1, 1), (3, 3), (0, 2), (4, 1), (2, 0)])
texts = documents.map(lambda some: [*some, ["b", "a", "c", "a", "a"]])
measures = st.sampled_from(["log_dice", "log_likelihood", lambda f, fs, n: f * float(n) / fs[1]])


def describe(ranking):
    """All that a row says, whether or not its total and node count are columns."""
    return [
        (
            *(row.words, row.count, row.word_counts, row.left, row.right, row.window_tokens),
            repr(round(row.score, 9)),
            getattr(row, "total", ranking.total),
            getattr(row, "node_count", ranking.node_count),
        )
        for row in ranking
    ]


def locate_naively(texts, node, left, right):
    spans = defaultdict(list)
    for line in fc.concordance(texts, node):
        spans[line.document].append(range(line.position, line.position + len(line.node)))
    places, seen_in = defaultdict(Counter), defaultdict(set)
    for document, own in spans.items():
        for i, word in enumerate(texts[document]):
            if word is None or any(i in span for span in own):
                continue
            before = min((span[0] - i for span in own if span[0] > i), default=np.inf)
            after = min((i - span[-1] for span in own if span[-1] < i), default=np.inf)
            for name in [f"L{before}"] * (before <= left) + [f"R{after}"] * (after <= right):
                places[word][name] += 1
                seen_in[word].add(document)
    return places, seen_in


@given(texts, nodes, sides, st.integers(1, 3), block_sizes, workers)
def test_positions_and_df_agree_with_a_plain_loop(texts, node, sides, min_df, size, workers):
    options = {"window": sides, "min_count": 1, "workers": workers}
    with tiny_blocks(size):
        ranking = fc.collocates(texts, node, positions=True, min_df=min_df, **options)
    places, seen_in = locate_naively(texts, node, *sides)
    names = [f"L{d}" for d in range(sides[0], 0, -1)] + [f"R{d + 1}" for d in range(sides[1])]
    plain = describe(fc.collocates(texts, node, **options))
    assert describe(ranking) == [row for row in plain if len(seen_in[row[0][0]]) >= min_df]
    for row in ranking:
        counts = [getattr(row, name) for name in names]
        assert counts == [places[row.words[0]][name] for name in names]
        assert (sum(counts[: sides[0]]), sum(counts[sides[0] :])) == (row.left, row.right)
        assert min_df == 1 or row.df == len(seen_in[row.words[0]])


@given(texts, nodes, sides, measures, st.sampled_from([None, 2]), st.data(), block_sizes, workers)
def test_each_group_is_a_corpus_of_its_own(texts, node, sides, measure, top, data, size, workers):
    label = st.sampled_from(["x", "y", "z", ""])
    labels = np.array([*(data.draw(label) for _ in texts[2:]), "x", "y"][-len(texts) :])
    options = {"window": sides, "measure": measure, "min_count": 1, "top": top, "positions": True}
    options |= {"depth": data.draw(st.integers(1, 3)), "min_df": data.draw(st.integers(1, 2))}
    corpus = fc.Corpus.from_tokens(texts)
    with tiny_blocks(size):
        ranking = fc.collocates(corpus[:], node, by=labels, workers=workers, **options)
    parts = {g: fc.collocates(corpus[labels == g], node, **options) for g in "xyz"}
    assert describe(ranking) == [row for part in parts.values() for row in describe(part)]
    assert [row.group for row in ranking] == [g for g, part in parts.items() for _ in part]
    name = "R1" if sides[1] else "L1"
    expected = [getattr(row, name) for part in parts.values() for row in part]
    assert [getattr(row, name) for row in ranking] == expected


@given(texts, nodes, sides, measures, st.sampled_from([None, 1, 2]), block_sizes, workers)
def test_depth_adds_the_collocates_of_each_collocate(texts, node, sides, measure, top, size, n):
    options = {"window": sides, "measure": measure, "min_count": 1, "top": top, "workers": n}
    with tiny_blocks(size):
        ranking = fc.collocates(texts, node, depth=2, **options)
    first = fc.collocates(texts, node, **options)
    parts = [(str(node), first)]
    parts += [(row.words[0], fc.collocates(texts, row.words[0], **options)) for row in first]
    assert describe(ranking) == [row for _, part in parts for row in describe(part)]
    assert [row.node for row in ranking] == [name for name, part in parts for _ in part]


def test_no_word_is_a_node_twice():
    ranking = fc.collocates(split("a b c d e"), "a", window=1, min_count=1, depth=4)
    assert [row.node + row.words[0] for row in ranking] == [
        "ab",
        "ba",
        "bc",
        "cb",
        "cd",
        "dc",
        "de",
    ]


@pytest.mark.parametrize(
    ("option", "expected"),
    [
        ({"stopwords": ["the"]}, {"strong", "drink"}),
        ({"exclude": ["the", "drink"]}, {"strong"}),
        ({"include": ["the"]}, {"the"}),
        ({"tags": ["ADJ", "VERB"]}, {"strong", "drink"}),
    ],
)
def test_filters_change_no_score(option, expected):
    texts = [[("drink", "VERB"), ("the", "DET"), ("strong", "ADJ"), ("tea", "NOUN")], [("a", "X")]]
    whole, some = (
        fc.collocates(texts, "tea", measure="pmi", min_count=1, **given) for given in ({}, option)
    )
    assert list(some) == [row for row in whole if row.forms[0] in expected]
    assert len(some) == len(expected)


def test_decades():
    corpus = fc.Corpus.from_tokens(split("hot tea | hot tea | iced tea"))
    corpus = corpus.with_meta(year=[1951, 1959, 1983])
    ranking = fc.collocates(corpus, "tea", min_count=1, by="year", every=10)
    found = [(row.group, *row.words, row.node_count, row.total) for row in ranking]
    assert found == [(1950, "hot", 2, 2), (1980, "iced", 1, 1)]
    assert ranking.node_count is ranking.total is None


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ({"depth": 0}, "depth must be from 1 to 5"),
        ({"min_df": 0}, "min_df must be 1 or more"),
        ({"positions": True, "window": 101}, "window may reach 100"),
        ({"every": 10}, "every.*by"),
        ({"tags": ["N N"]}, "tags"),
    ],
)
def test_bad_options(option, message):
    with pytest.raises(ValueError, match=message):
        fc.collocates(split("a b"), "a", **option)

"""A small part of a corpus gives the results of any other, at a cost that follows its size."""

import pickle
import tracemalloc
from unittest import mock

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import documents

import fastcolloc as fc
from fastcolloc.corpus import _select

OTHERS = [["a", "b", ("밤", "NNG"), "only", "here"], ["b", ("a", "X"), "a"]]


def observe_table(table):
    copy = pickle.loads(pickle.dumps(table))
    ranking = table.rank("pmi")
    filtered = table.filter(stopwords=["a"], exclude=["only"], maximal=True)
    lookups = table.get(("a", "b")), table.get(("only", "here"))
    seen = dict(table), dict(copy), copy.score("pmi"), dict(table + table), dict(filtered), lookups
    return seen, list(ranking), ranking.ids, list((table + copy).vocabulary)


def observe_pairs(table):
    return observe_table(table), table.matrix.toarray(), table.ppmi(smoothing=0.75).toarray()


CALLS = [
    lambda c: (c.vocabulary.counts, c.n_tokens, list(c), list(c[::2]), c[::2].vocabulary.counts),
    lambda c: observe_table(fc.count_ngrams(c, (1, 3), df=True)),
    lambda c: fc.count_ngrams(c, 3, subpatterns=True).score("si1"),
    lambda c: fc.count_ngrams(c).ids(2),
    lambda c: observe_pairs(fc.count_pairs(c, (1, 2), weights=[1, 0.1])),
    lambda c: observe_pairs(fc.count_pairs(c, "document").filter(min_count=0)),
    lambda c: list(fc.collocations(c, min_count=1, tags=["X|NNG *"])),
    lambda c: [list(fc.collocates(c, node, min_count=1)) for node in ("a", "only", "a b")],
    lambda c: list(fc.concordance(c, "a")),
    lambda c: tuple(fc.branching_entropy(c, [("a", "b"), ("only",), ("b",)])),
    lambda c: fc.coherence([["a", "b", "only"]], c, missing="skip"),
    lambda c: list(fc.compare(c, OTHERS, (1, 2), min_count=1)),
    lambda c: list(fc.PhraseMerger([("b", "a")]).merge_all(c)),
    lambda c: list(c.drop(["b"], close=True)),
]


@given(documents, st.booleans())
def test_results_do_not_depend_on_how_a_part_counts_its_words(docs, fixed_ids):
    whole = fc.Corpus.from_tokens([*OTHERS, *docs])
    if fixed_ids:
        whole = fc.Corpus.from_ids(whole.ids, whole.offsets, vocabulary=whole.vocabulary)
    results = []
    for share in (0, 10**9):
        with mock.patch.object(_select, "SMALL_PART", share):
            results.append([call(whole[1:]) for call in CALLS])
    np.testing.assert_equal(*results)


@pytest.mark.parametrize(
    "call",
    [
        lambda part: part,
        lambda part: fc.collocations(part, (2, 3), min_count=1, stopwords=["7"]),
        lambda part: fc.count_pairs(part).rank(top=5),
        lambda part: fc.collocates(part, "7", min_count=1),
        lambda part: fc.coherence([["7", "8"]], part),
        lambda part: fc.branching_entropy(part, [("7", "8")]),
    ],
)
def test_memory_follows_the_part_and_not_the_vocabulary(call, million_words):
    tracemalloc.start()
    try:
        call(million_words[:2])
        assert tracemalloc.get_traced_memory()[1] < 500_000
    finally:
        tracemalloc.stop()


@pytest.fixture(scope="module")
def million_words():
    corpus = fc.Corpus.from_ids(np.arange(10**6, dtype=np.int32), np.arange(0, 10**6 + 1, 100))
    # Spells the words and makes their table, which all parts share.
    assert "7" in corpus.vocabulary
    return corpus

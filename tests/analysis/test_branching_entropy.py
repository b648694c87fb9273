import math
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from scipy import stats
from support import NEW_YORK, block_sizes, documents, split, workers
from support_analysis import random_documents, tiny_patterns

import fastcolloc as fc


def naive(docs, grams):
    def entropy(gram, offset):
        neighbours = Counter(
            [None, *words, None][i + 1 + offset] or object()
            for words in docs
            for i in range(len(words))
            if tuple(words[i : i + len(gram)]) == gram
        )
        return stats.entropy(list(neighbours.values()), base=2) if neighbours else math.nan

    return [entropy(gram, -1) for gram in grams], [entropy(gram, len(gram)) for gram in grams]


@given(documents, documents, workers, block_sizes)
def test_equals_the_reference(docs, others, threads, block):
    table = fc.count_ngrams([*docs[:1], *others[:1]], (1, 3))
    with tiny_patterns(block):
        found = fc.branching_entropy(docs, table, workers=threads)
    np.testing.assert_allclose(found, naive(docs, list(table)), atol=1e-12)
    np.testing.assert_array_equal(fc.branching_entropy(docs, iter(table), workers=1), found)


def test_a_ranking_keeps_its_order():
    docs = random_documents()
    ranking = fc.collocations(docs, (2, 4), top=15)
    expected = naive(docs, [row.words for row in ranking])
    np.testing.assert_allclose(fc.branching_entropy(docs, ranking), expected, atol=1e-12)


def test_a_fragment_has_no_entropy_on_one_side():
    left, right = fc.branching_entropy(NEW_YORK, [("york", "city"), ("new", "york")], base=3)
    assert (left[0], right[0]) == (0, 0)
    assert left[1] == pytest.approx(1)


def test_each_break_is_a_neighbour_of_its_own():
    found = fc.branching_entropy(split("a | a | _ a _ a _"), [("a",)])
    assert (found.left.tolist(), found.right.tolist()) == ([2], [2])


def test_the_longest_ngrams_and_repeats():
    gram = tuple("abcdefghijklmnop")
    found = fc.branching_entropy([["x", *gram, "y"], ["z", *gram, "y"]], [gram, ("a", None), gram])
    np.testing.assert_array_equal(found, [[1, np.nan, 1], [0, np.nan, 0]])


def test_no_ngrams():
    assert fc.branching_entropy(NEW_YORK, []).left.shape == (0,)


@pytest.mark.parametrize(
    ("ngrams", "error", "message"),
    [
        ("new york", TypeError, "list of tuples"),
        (["new", "york"], TypeError, r"such as \[\('new', 'york'\)\]; found 'new'"),
        ([()], ValueError, "1 to 16 words"),
        ([("a",) * 17], ValueError, "1 to 16 words"),
        ([("밤",)], ValueError, "in full, as in '밤/NNG'"),
    ],
)
def test_bad_ngrams(ngrams, error, message):
    with pytest.raises(error, match=message):
        fc.branching_entropy([[("밤", "NNG")]], ngrams)

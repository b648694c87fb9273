"""Every place that scores gives each measure the counts that its definition asks for.

tests/measures holds the formulas to their definitions. Here the four counts of a pair are
worked out naively for each kind of co-occurrence.
"""

import pytest
import reference
from support_analysis import random_documents

import fastcolloc as fc

DOCS = random_documents(40, 12)
WORDS = reference.ngrams(DOCS, 1, 1)
A, B = "w1", "w2"


def in_sets(sets):
    holding = [sum(words <= held for held in sets) for words in ({A, B}, {A}, {B})]
    return holding[0], tuple(holding[1:]), len(sets)


def bigram_counts(_):
    return reference.ngrams(DOCS, 2, 2)[A, B], (WORDS[A,], WORDS[B,]), WORDS.total()


def window_counts(_):
    pairs = reference.pairs(DOCS, 1, 3)
    row, column = (sum(n for key, n in pairs.items() if key[k] == (A, B)[k]) for k in (0, 1))
    return int(pairs[A, B]), (int(row), int(column)), int(sum(pairs.values()))


def document_counts(_):
    return in_sets([set(words) for words in DOCS])


def sliding_counts(_):
    return in_sets([set(doc[i : i + 4]) for doc in DOCS for i in range(max(len(doc) - 3, 1))])


def collocate_counts(measure):
    near = [
        word
        for doc in DOCS
        for i, word in enumerate(doc)
        if word != A and A in doc[max(i - 2, 0) : i + 3]
    ]
    if measure in ("dice", "log_dice"):
        return min(near.count(B), WORDS[A,]), (WORDS[A,], WORDS[B,]), 0
    return near.count(B), (len(near), WORDS[B,]), WORDS.total() - WORDS[A,]


def score_in(ranking, words=(A, B)):
    return next(row.score for row in ranking if row.words == words)


PLACES = {
    bigram_counts: lambda m: score_in(fc.collocations(DOCS, measure=m, min_count=1)),
    window_counts: lambda m: score_in(fc.count_pairs(DOCS, (1, 3)).rank(m)),
    document_counts: lambda m: score_in(fc.count_pairs(DOCS, "document").rank(m)),
    sliding_counts: lambda m: fc.association(DOCS, [A, B], measure=m, width=4),
    collocate_counts: lambda m: score_in(fc.collocates(DOCS, A, window=2, measure=m), (B,)),
}


@pytest.mark.parametrize("count", PLACES, ids=lambda count: count.__name__)
def test_each_measure_gets_the_counts_of_its_definition(count):
    for name in sorted(set(fc.measures.__all__) - {"conservative_npmi"}):
        expected = getattr(fc.measures, name)(*count(name))
        assert PLACES[count](name) == pytest.approx(expected, rel=1e-12), name

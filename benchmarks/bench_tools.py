"""Queries, beside the one scan of the ids that any query needs; and the other tools' times."""

import numpy as np
import pytest

import fastcolloc as fc

# From the commonest word to a rare one.
RANKS = [0, 10, 100, 1000, 10_000]


def collocate_counts(corpus, positions, window=5):
    documents = np.searchsorted(corpus.offsets, positions, "right")
    low, high = corpus.offsets[documents - 1], corpus.offsets[documents]
    near = np.zeros(len(corpus.ids), bool)
    for distance in range(-window, window + 1):
        places = positions + distance
        near[places[(places >= low) & (places < high)]] = True
    near[positions] = False
    return np.bincount(corpus.ids[near], minlength=len(corpus.vocabulary))


@pytest.mark.parametrize("rank", RANKS)
def test_collocates(race, corpus, rank):
    if rank >= len(corpus.vocabulary):
        pytest.skip("the corpus has too few words")
    word, count = corpus.vocabulary[rank], corpus.vocabulary.counts[rank]

    def agrees(ranking, positions):
        expected = collocate_counts(corpus, positions)
        same = np.array_equal(ranking.counts, expected[ranking.ids[:, 0]])
        return same and len(ranking) == np.count_nonzero(expected >= 3)

    race.ours(f"collocates of a word seen {count:,} times", lambda: fc.collocates(corpus, word))
    race.peer("np.flatnonzero", lambda: np.flatnonzero(corpus.ids == rank), agrees, need=1 / 3)


def test_concordance(race, corpus):
    rank = min(1000, len(corpus.vocabulary) - 1)

    def agrees(lines, positions):
        return [corpus.offsets[x.document] + x.position for x in lines] == positions.tolist()

    word = corpus.vocabulary[rank]
    lines = race.ours("concordance, every line made", lambda: list(fc.concordance(corpus, word)))
    race.note(f"{len(lines):,} lines")
    race.peer("np.flatnonzero", lambda: np.flatnonzero(corpus.ids == rank), agrees)


def test_branching_entropy(race, corpus):
    table = fc.count_ngrams(corpus, (2, 5), min_count=5)
    work = f"branching entropy of {len(table):,} n-grams"
    found = race.ours(work, lambda: fc.branching_entropy(corpus, table), rounds=2)
    assert np.all(np.array(found) <= np.log2(table.counts) + 1e-9)


def test_compare(race, corpus):
    a, b = corpus[: len(corpus) // 2], corpus[len(corpus) // 2 :]
    ranking = race.ours("compare the bigrams of two halves", lambda: fc.compare(a, b), rounds=2)
    assert ranking.counts.sum() == fc.count_ngrams(corpus, min_count=5).counts.sum()

"""Corpora of other shapes, and the second thread, against the main corpus."""

import functools

import numpy as np
import peers
import pytest
from racing import median_time

import fastcolloc as fc

MIN_COUNT = 5
SHAPES = {
    "uniform random ids": lambda corpus, rng: fc.Corpus.from_ids(
        rng.integers(0, 10**6, len(corpus.ids), np.int32), corpus.offsets
    ),
    "one word repeated": lambda corpus, _: fc.Corpus.from_ids(np.zeros(len(corpus.ids), np.int32)),
    "one huge document": lambda corpus, _: fc.Corpus.from_ids(corpus.ids),
    "ten million tiny documents": lambda corpus, _: fc.Corpus.from_ids(
        np.resize(corpus.ids, 30_000_000), np.arange(0, 30_000_001, 3)
    ),
    "ids in no frequency order": lambda corpus, rng: fc.Corpus.from_ids(
        rng.permutation(len(corpus.vocabulary)).astype(np.int32)[corpus.ids], corpus.offsets
    ),
}


def n_spans(corpus, lengths):
    """How many runs of these lengths lie inside documents. The corpus has no gaps."""
    return sum(int((np.diff(corpus.offsets) - n + 1).clip(0).sum()) for n in lengths)


def ngrams(corpus, longest=5, **options):
    return fc.count_ngrams(corpus, (2, longest), min_count=MIN_COUNT, **options)


@pytest.fixture(scope="module")
def main_corpus_time(corpus):
    """The seconds that the main corpus takes for each n-gram, or each pair."""

    @functools.cache
    def seconds(kind):
        if kind == "n-grams":
            return median_time(lambda: ngrams(corpus)) / n_spans(corpus, range(2, 6))
        return median_time(lambda: fc.count_pairs(corpus)) / (2 * n_spans(corpus, range(2, 7)))

    return seconds


@pytest.fixture(params=[*SHAPES, "very many words"])
def shape(request, corpus):
    if request.param in SHAPES:
        return request.param, SHAPES[request.param](corpus, np.random.default_rng(0))
    return request.param, fc.read(request.getfixturevalue("wide_file"), tokenizer="whitespace")


def race_ngrams(race, main_corpus_time, name, corpus, longest):
    table = race.ours(f"2- to {longest}-grams, {name}", lambda: ngrams(corpus, longest), rounds=3)
    bigrams = peers.numpy_bigrams(peers.separated(corpus), len(corpus.vocabulary), MIN_COUNT)
    np.testing.assert_array_equal(table.ids(2), bigrams[2][0])
    np.testing.assert_array_equal(table.filter(n=2).counts, bigrams[2][1])
    seconds = main_corpus_time("n-grams") * n_spans(corpus, range(2, longest + 1))
    race.against("as many n-grams of the main corpus", seconds, need=1 / 5)


def race_pairs(race, main_corpus_time, name, corpus, window):
    table = race.ours(f"window {window}, {name}", lambda: fc.count_pairs(corpus, window), rounds=2)
    n_pairs = 2 * n_spans(corpus, range(2, window + 2))
    assert table.counts.sum() == n_pairs
    race.against(
        "as many pairs of the main corpus", main_corpus_time("pairs") * n_pairs, need=1 / 5
    )


def test_ngrams(race, main_corpus_time, shape):
    race_ngrams(race, main_corpus_time, *shape, 5)


def test_pairs(race, main_corpus_time, shape):
    race_pairs(race, main_corpus_time, *shape, 5)


def test_longest_ngrams(race, main_corpus_time, corpus):
    race_ngrams(race, main_corpus_time, "the main corpus", corpus, 16)


def test_wide_window(race, main_corpus_time, corpus):
    race_pairs(race, main_corpus_time, "the main corpus", corpus, 100)


@pytest.mark.parametrize("work", ["bigrams", "2- to 5-grams", "the window-5 matrix"])
def test_second_thread(race, corpus, work):
    call = {
        "bigrams": lambda n: ngrams(corpus, 2, workers=n).counts,
        "2- to 5-grams": lambda n: ngrams(corpus, workers=n).counts,
        "the window-5 matrix": lambda n: fc.count_pairs(corpus, workers=n).counts,
    }[work]
    race.ours(f"{work} on two threads", lambda: call(2))
    race.peer("one thread", lambda: call(1), np.array_equal, aim=1.7)

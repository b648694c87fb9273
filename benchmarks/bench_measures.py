"""What scores cost, beside one logarithm over the same rows and beside other libraries."""

import math
from functools import partial

import numpy as np
import pytest
from scipy import stats

import fastcolloc as fc

ROWS = 1_000_000
FISHER_ROWS = 2000
# These may take 30 times as long as a logarithm, and the others 10 times.
HEAVY = {
    *("average_mi", "chi_squared", "conservative_npmi", "delta_p_backward", "delta_p_forward"),
    *("jaccard", "log_likelihood", "log_odds", "normalized_mi"),
}


def sample(table, size):
    return table.filter(np.random.default_rng(0).permutation(len(table)) < size)


def signatures(table):
    return table.counts, *table.vocabulary.counts[table.ids(2).T], table.total


@pytest.fixture(scope="module")
def bigrams(corpus):
    return sample(fc.count_ngrams(corpus, df=True), ROWS)


@pytest.fixture(scope="module")
def trigrams(corpus):
    return sample(fc.count_ngrams(corpus, 3, min_count=2, subpatterns=True), ROWS)


def race_a_logarithm(race, table, name):
    race.ours(f"{name} of {len(table):,} {len(next(iter(table)))}-grams", lambda: table.score(name))
    values = table.counts + 1.0
    race.peer(
        "np.log, as a yardstick",
        lambda: np.log(values),
        lambda scores, logs: scores.shape == logs.shape and np.isfinite(scores).all(),
        need=1 / 30 if name in HEAVY else 1 / 10,
    )


@pytest.mark.parametrize("name", sorted(set(fc.measures.__all__) - {"fisher", "si2", "nsi2"}))
def test_bigram_scores(race, bigrams, name):
    race_a_logarithm(race, bigrams, name)


@pytest.mark.parametrize("name", ["npmi", "si1", "nsi1", "log_likelihood", "chi_squared"])
def test_trigram_scores(race, trigrams, name):
    race_a_logarithm(race, trigrams, name)


def test_fisher(race, bigrams):
    table = sample(bigrams, FISHER_ROWS)
    count, first, second, total = signatures(table)
    race.ours(f"fisher of {len(table):,} bigrams", lambda: table.score("fisher"))

    def with_scipy():
        tails = stats.hypergeom.sf(count - 1, total, first, second)
        # `sf` is far quicker than `logsf`, which is needed only where the tail underflows.
        tiny = tails < 1e-300
        logs = np.log(np.where(tiny, 1, tails))
        logs[tiny] = stats.hypergeom.logsf(count[tiny] - 1, total, first[tiny], second[tiny])
        return logs / -math.log(10)

    race.peer(
        "scipy hypergeom.sf",
        with_scipy,
        # SciPy subtracts the logs of huge factorials, which costs it half of its digits.
        lambda ours, theirs: np.allclose(ours, theirs, rtol=1e-6, atol=1e-6),
        need=100,
    )


@pytest.mark.parametrize(("n", "min_count"), [(2, 1), ((2, 5), 5)])
def test_document_frequencies(race, corpus, n, min_count):
    work = f"count n={n}, min_count={min_count}, df=True"
    race.ours(work, lambda: fc.count_ngrams(corpus, n, min_count=min_count, df=True))
    race.peer(
        "the same count without df",
        lambda: fc.count_ngrams(corpus, n, min_count=min_count),
        lambda ours, plain: np.array_equal(ours.counts, plain.counts),
        need=1 / 1.5,
    )


def test_subpatterns(race, corpus):
    count = partial(fc.count_ngrams, corpus, (2, 5), min_count=5)
    race.ours("count 2- to 5-grams, subpatterns=True", partial(count, subpatterns=True))
    race.peer(
        "the same count without",
        count,
        lambda ours, plain: np.array_equal(ours.counts, plain.counts),
        need=1 / 5,
        aim=1 / 2.5,
    )


@pytest.mark.parametrize("measure", ["npmi", "frequency"])
def test_ranking(race, corpus, measure):
    count = partial(fc.count_ngrams, corpus, (2, 5), min_count=5)
    table = count()

    def with_numpy():
        places = np.append(np.argsort(np.argsort(list(table.vocabulary))), -1)
        ids = np.concatenate(
            [np.pad(table.ids(n), [(0, 0), (0, 5 - n)], constant_values=-1) for n in range(2, 6)]
        )
        return ids[np.lexsort([*places[ids].T[::-1], -table.counts, -table.score(measure)])]

    ranking = race.ours(f"rank all 2- to 5-grams by {measure}", partial(table.rank, measure))
    # This checks the order. It is too plain a sort to be raced.
    np.testing.assert_array_equal(ranking.ids, with_numpy())
    race.peer("counting them", count, lambda ours, theirs: len(ours) == len(theirs), need=1)


def test_trigram_si1(race, token_lists):
    collocations = pytest.importorskip("nltk.collocations")

    def si1(count, pairs, words, total):
        return math.log2(total * math.prod(pairs) / math.prod(words) / count)

    def with_nltk(documents):
        finder = collocations.TrigramCollocationFinder.from_documents(documents)
        finder.apply_freq_filter(5)
        return finder.score_ngrams(si1)

    def agrees(ranking, scored):
        return {row.words: row.score for row in ranking} == pytest.approx(dict(scored), abs=1e-9)

    race.ours("rank trigrams by SI1", lambda: fc.collocations(token_lists, 3, measure="si1"))
    race.peer(
        "NLTK's trigram finder",
        lambda: with_nltk(token_lists),
        agrees,
        need=50,
        warm_up=lambda: with_nltk(token_lists[:100]),
    )

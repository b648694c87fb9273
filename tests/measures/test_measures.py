import csv
import math
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from fastcolloc import measures

THE_CAR, CAR_DRIVE, REPELLED = (
    (10, (1000, 20), 10_000),
    (5, (20, 10), 10_000),
    (1, (100, 200), 1000),
)
WORKED = {
    "pmi": (2.321928094887, 7.965784284662, -4.321928094887),
    "ppmi": (2.321928094887, 7.965784284662, 0),
    "npmi": (0.232990001445, 0.726421756792, -0.433676665221),
    "npmi_arithmetic": (0.478973289035, 0.843889098413),
    "npmi_geometric": (0.425460758315, 0.842710989513),
    "average_mi": (0.001479083308, 0.003582586694, 0.027876723132),
    "normalized_mi": (0.003028856606, 0.125093626656, 0.023968699427),
    "log_likelihood": (20.504448495967, 49.665197319636, -38.645344084490),
    "chi_squared": (35.626809173903, 1243.748758778819, -25.069444444444),
    "t_score": (2.529822128135, 2.227123705590, -19),
    "log_dice": (8.327574658029, 12.415037499279, 6.771181309504),
    "delta_p_forward": (0.008888888889, 0.249498997996, -0.211111111111),
}
IGNORE_MARGINALS = {"entropy", "frequency", "information"}
DIRECTED = {"delta_p_backward", "delta_p_forward"}

sizes = st.one_of(st.integers(1, 6), st.integers(1, 400))
cells = st.tuples(sizes, sizes, sizes, sizes)


def call(name, count, word_counts, total):
    options = {"df": count} if name == "conservative_npmi" else {}
    return getattr(measures, name)(count, word_counts, total, **options)


def signature(a, b, c, d):
    return a, (a + b, a + c), a + b + c + d


def by_the_book(a, b, c, d):
    f, (f1, f2), n = signature(a, b, c, d)
    e = f1 * f2 / n
    pmi, joint, first, second = map(math.log2, (f / e, n / f, n / f1, n / f2))
    table, sign = [[a, b], [c, d]], 1 if a * d >= b * c else -1
    g2 = stats.chi2_contingency(table, correction=False, lambda_="log-likelihood").statistic
    mi = stats.entropy([f1, n - f1], base=2) + stats.entropy([f2, n - f2], base=2)
    mi -= stats.entropy([a, b, c, d], base=2)
    trusted = stats.chi2.ppf(0.001, 2 * f) / 2
    return {
        "average_mi": mi,
        "chi_squared": sign * stats.chi2_contingency(table, correction=False).statistic,
        "conservative_npmi": max(math.log(trusted / e) / math.log(n / trusted), -1),
        "delta_p_backward": f / f2 - (f1 - f) / (n - f2),
        "delta_p_forward": f / f1 - (f2 - f) / (n - f1),
        "dice": 2 * f / (f1 + f2),
        "entropy": f / n * joint,
        "fisher": -math.log10(stats.fisher_exact(table, "greater").pvalue),
        "frequency": f,
        "information": joint,
        "jaccard": f / (f1 + f2 - f),
        "local_mi": f * pmi,
        "log_dice": 14 + math.log2(2 * f / (f1 + f2)),
        "log_likelihood": sign * g2,
        "log_odds": math.log((a + 0.5) * (d + 0.5) / (b + 0.5) / (c + 0.5)),
        "mi3": math.log2(f**3 / e),
        "normalized_mi": mi / stats.entropy([a, b, c, d], base=2),
        "npmi_arithmetic": (pmi / first + pmi / second) / 2,
        "npmi_geometric": pmi / math.sqrt(first * second),
        "ppmi": max(pmi, 0),
        "t_score": (f - e) / math.sqrt(f),
        "z_score": (f - e) / math.sqrt(e),
        **dict.fromkeys(["pmi", "si1", "si2"], pmi),
        **dict.fromkeys(["npmi", "nsi1", "nsi2"], pmi / joint),
    }


@pytest.mark.parametrize("name", WORKED)
def test_worked_values(name):
    for case, value in zip((THE_CAR, CAR_DRIVE, REPELLED), WORKED[name], strict=False):
        assert call(name, *case) == pytest.approx(value, abs=1e-9)


@given(cells)
def test_every_measure_equals_its_formula(table):
    found = {name: call(name, *signature(*table)) for name in measures.__all__}
    assert found == pytest.approx(by_the_book(*table), rel=1e-9, abs=1e-9)


@pytest.mark.parametrize(
    ("name", "column", "factor"),
    [
        ("pmi", "MI", math.log10(2)),
        ("mi3", "MI3", math.log10(2)),
        ("local_mi", "local.MI", math.log10(2)),
        ("log_likelihood", "log.likelihood", 1),
        ("chi_squared", "chi.squared", 1),
        ("t_score", "t.score", 1),
        ("z_score", "z.score", 1),
        ("dice", "Dice", 1),
        ("jaccard", "Jaccard", 1),
        ("fisher", "Fisher.pv", 1),
        ("log_odds", "odds.ratio.disc", math.log10(math.e)),
    ],
)
def test_agrees_with_ucs(data, name, column, factor):
    lines = (data / "gold" / "ucs-scores.tsv").read_text("utf-8").splitlines()
    body = [line for line in lines if not line.startswith("#")]
    rows = list(csv.DictReader(body, delimiter="\t", quoting=csv.QUOTE_NONE))
    keys = "f", "f1", "f2", "N", f"am.{column}"
    f, f1, f2, n, expected = (np.array([float(row[key]) for row in rows]) for key in keys)
    assert len(rows) == 94
    np.testing.assert_allclose(call(name, f, (f1, f2), n) * factor, expected, 1e-8, 1e-9)


def test_large_counts_neither_cancel_nor_overflow():
    tiny = measures.log_likelihood(1, (30_000, 33_333), 10**9)
    assert tiny == pytest.approx(1.00007e-10, rel=1e-6, abs=0)
    large = measures.log_likelihood(100, (1000, 2000), 4 * 10**9)
    assert large == pytest.approx(2256.65193474958, abs=1e-9)
    counts = np.array([1000], np.int32)
    assert measures.pmi(counts, [counts] * 16, 10**12) == pytest.approx(15 * math.log2(1e9))


@pytest.mark.parametrize(
    "table",
    [(100, 900, 1900, 4 * 10**9), (1, 299, 332, 10**9), (900, 0, 0, 10**7), (31, 32, 33, 34)],
)
def test_fisher_equals_exact_fractions(table):
    f, (f1, f2), n = signature(*table)
    ways = sum(math.comb(f2, k) * math.comb(n - f2, f1 - k) for k in range(f, min(f1, f2) + 1))
    expected = math.log10(math.comb(n, f1)) - math.log10(ways)
    assert measures.fisher(f, (f1, f2), n) == pytest.approx(expected, rel=1e-11)


def test_fisher_keeps_tiny_scores_and_sums_long_tails():
    left_tail = Fraction(math.comb(800, 100), math.comb(1000, 100))
    expected = float(left_tail) / math.log(10)
    assert measures.fisher(*REPELLED) == pytest.approx(expected, rel=1e-9, abs=0)
    # Half of a symmetric distribution with a deviation of a million, and a sliver for its middle.
    score = measures.fisher(*signature(*[4 * 10**12] * 4))
    assert 10**-score == pytest.approx(0.5 + 0.5 / math.sqrt(2 * math.pi) / 1e6, rel=1e-9)


@pytest.mark.parametrize("count", [1.5, 2.0**53])
def test_fisher_needs_whole_counts(count):
    with pytest.raises(ValueError, match=r"whole counts.*log_likelihood"):
        measures.fisher(count, (2 * count, 2 * count), 8 * count)


@pytest.mark.parametrize("df", [1, 2, 2047, 2048, 10**6, 2.5])
def test_conservative_npmi_for_any_document_frequency(df):
    count, rest = 10**6, ((10**7, 10**7), 10**10)
    expected = measures.npmi(count * stats.gamma.ppf(0.001, df) / df, *rest)
    assert measures.conservative_npmi(count, *rest, df=df) == pytest.approx(expected)
    assert measures.conservative_npmi(count, *rest, df=[7, df])[1] == pytest.approx(expected)


def test_edges():
    never = 0, (3, 4), 20
    expected = {"pmi": -math.inf, "ppmi": 0, "npmi": -1, "nsi1": -1, "local_mi": 0, "entropy": 0}
    expected |= {"fisher": 0, "dice": 0, "conservative_npmi": -1, "information": math.inf}
    assert {name: call(name, *never) for name in expected} == expected
    assert measures.npmi(0, (3, 4, 5), 20) == -0.5
    for name in ["npmi", "nsi1", "npmi_arithmetic", "npmi_geometric", "normalized_mi", "dice"]:
        assert call(name, 7, (7, 7), 7) == call(name, 7, (7, 7), 1000) == 1
    for name in ["pmi", "log_likelihood", "chi_squared", "npmi_arithmetic", "npmi_geometric"]:
        assert call(name, 2, (5, 2), 5) == call(name, 2, (10, 20), 100) == 0
    pairs = [(0, 1), (0, 2), (1, 2)]
    assert measures.nsi1(0, (5, 5, 5), 50, subcounts=dict.fromkeys(pairs, 2)) == 1
    assert measures.nsi1(5, (5, 5, 5), 5, subcounts=dict.fromkeys(pairs, 5)) == 1


@pytest.mark.parametrize("name", sorted(set(measures.__all__) - IGNORE_MARGINALS))
def test_a_marginal_of_zero_gives_nan(name):
    scores = call(name, np.array([0, 0, 0, 1]), ([0, 3, 0, 2], [3, 0, 0, 2]), 9)
    assert np.isnan(scores).tolist() == [True, True, True, False]


def test_all_small_signatures_stay_in_range():
    rows = np.array([row for row in product(range(1, 9), repeat=4) if row[0] <= min(row[1:3])])
    f, f1, f2, n = rows[rows[:, 1:3].max(axis=1) <= rows[:, 3]].T
    ranges = {"npmi": (-1, 1), "normalized_mi": (0, 1), "average_mi": (0, 1), "jaccard": (0, 1)}
    ranges |= {"npmi_arithmetic": (-math.inf, 1), "npmi_geometric": (-math.inf, 1)}
    ranges |= {"fisher": (0, math.inf), **dict.fromkeys(DIRECTED, (-1, 1))}
    for name in measures.__all__:
        scores = call(name, f, (f1, f2), n)
        if name in DIRECTED:  # undefined where a word is never absent
            scores = scores[(f1 < n) & (f2 < n)]
        low, high = ranges.get(name, (-math.inf, math.inf))
        assert np.all(np.isfinite(scores) & (scores >= low) & (scores <= high)), name


def test_a_negative_cell_is_taken_as_zero():
    # (a, a) in `a b a a`: the cells are 1, 2, 2 and -1.
    for name in ["log_likelihood", "chi_squared", "fisher", "average_mi", "delta_p_forward"]:
        assert call(name, 1, (3, 3), 4) == call(name, *signature(1, 2, 2, 0))


@pytest.mark.parametrize("name", sorted(set(measures.__all__) - DIRECTED))
def test_a_pair_ties_with_its_mirror_image(name):
    f, (f1, f2), n = signature(*np.random.default_rng(0).integers(1, 10**4, (4, 500)))
    np.testing.assert_array_equal(call(name, f, (f1, f2), n), call(name, f, (f2, f1), n))


@pytest.mark.parametrize("name", measures.__all__)
def test_arrays_broadcast_and_scalars_stay_scalars(name):
    counts = np.array([[1], [2], [3]], np.uint8)
    scores = np.broadcast_to(call(name, counts, ([200, 250], 240), 10_000), (3, 2))
    single = call(name, 3, (250, 240), 10_000)
    assert (type(single), scores.dtype, scores[2, 1]) == (np.float64, np.float64, single)
    assert call(name, np.empty(0), (np.empty(0), np.empty(0)), 0).shape == (0,)


@pytest.mark.parametrize(
    "name", ["pmi", "ppmi", "si1", "information", "entropy", "local_mi", "mi3", "average_mi"]
)
def test_base(name):
    function = getattr(measures, name)
    assert function(*THE_CAR, base=10) == pytest.approx(function(*THE_CAR) * math.log10(2))
    with pytest.raises(ValueError, match="base must be above 1"):
        function(*THE_CAR, base=1)


def test_bad_arguments():
    with pytest.raises(TypeError, match="word_counts must be a tuple"):
        measures.pmi(10, 1000, 20)
    with pytest.raises(ValueError, match="'jaccard' is defined for 2 words; found 3"):
        measures.jaccard(1, (2, 2, 2), 9)
    with pytest.raises(ValueError, match=r"slots \(0, 2\).*subpatterns=True"):
        measures.si1(1, (2, 2, 2), 9, subcounts={(0, 1): 1, (1, 2): 1})

import math

import pytest
import reference
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from support import NEW_YORK, block_sizes, documents, split, workers
from support_analysis import tiny_patterns

import fastcolloc as fc


@given(documents, documents, st.integers(1, 3), st.integers(1, 2), workers, block_sizes)
def test_equals_the_reference(a, b, min_count, min_df, threads, block):
    a, b = [*a, ["x"]], [["y"], *b]
    in_a, in_b = reference.ngrams(a, 1, 3), reference.ngrams(b, 1, 3)
    size_a, size_b = reference.ngrams(a, 1, 1).total(), reference.ngrams(b, 1, 1).total()
    df = reference.document_frequencies(a + b, 1, 3)
    with tiny_patterns(block):
        ranking = fc.compare(a, b, (1, 3), min_count=min_count, min_df=min_df, workers=threads)
    assert {row.words: (row.count, row.count_a, row.count_b) for row in ranking} == {
        gram: (count, in_a[gram], in_b[gram])
        for gram, count in (in_a + in_b).items()
        if count >= min_count and df[gram] >= min_df
    }
    keys = [(-abs(row.score), -row.count, row.words) for row in ranking]
    assert keys == sorted(keys)
    for row in ranking[:3]:
        table = [[row.count_a, size_a - row.count_a], [row.count_b, size_b - row.count_b]]
        g2 = stats.chi2_contingency(table, correction=False, lambda_="log-likelihood").statistic
        assert row.score == pytest.approx(
            math.copysign(g2, row.count_a / size_a - row.count_b / size_b), abs=1e-9
        )
        rates = (row.count_a or 0.5) / size_a, (row.count_b or 0.5) / size_b
        log_ratio = math.log2(rates[0] / rates[1])
        assert row.log_ratio == pytest.approx(log_ratio if log_ratio * row.score > 0 else 0)


def test_rare_is_not_absent():
    (row,) = fc.compare([["a", "b"]] * 9, split("a b | c d e f g"))
    assert (row.count_a, row.count_b) == (9, 1)


def test_swapping_the_corpora_flips_the_signs():
    a, b = NEW_YORK[:2], NEW_YORK[2:]
    forward, backward = fc.compare(a, b, 1, min_count=1), fc.compare(b, a, 1, min_count=1)
    assert [(r.words, r.score) for r in forward] == [(r.words, -r.score) for r in backward]
    assert fc.compare(a, b, 1, min_count=1, top=3) == forward[:3]


def test_filters():
    options = {"min_count": 2, "stopwords": ["is"], "exclude": ["big"], "maximal": True}
    ranking = fc.compare(NEW_YORK[:1], NEW_YORK[1:], (2, 3), **options)
    assert {" ".join(row.words) for row in ranking} == {"new york", "new york city"}
    tagged = [[("big", "ADJ"), ("city", "NOUN"), ("is", "AUX")]]
    (row,) = fc.compare(tagged, tagged, min_count=1, tags=["ADJ NOUN"], include=["city"])
    assert (row.forms, row.score, row.log_ratio) == (("big", "city"), 0, 0)


def test_ids_of_different_vocabularies_are_matched_by_word():
    a = fc.Corpus.from_ids([0, 1, 0, 1], vocabulary=["x", "y"])
    b = fc.Corpus.from_ids([1, 0], vocabulary=["y", "x"])
    (row,) = fc.compare(a, b, min_count=2)
    assert (row.words, row.count_a, row.count_b) == (("x", "y"), 2, 1)


def test_an_empty_corpus_is_refused():
    with pytest.raises(ValueError, match="b must hold tokens"):
        fc.compare(NEW_YORK, [[]])


def test_a_half_for_an_absent_word_never_turns_the_sign():
    small, large = [["cat"]] * 100, [["cat"]] * 9995 + [["dog"]] * 5
    for a, b in [(small, large), (large, small)]:
        (dog,) = [row for row in fc.compare(a, b, 1) if row.words == ("dog",)]
        assert dog.log_ratio == 0 != dog.score


def test_a_tagged_corpus_against_an_untagged_one():
    with pytest.warns(UserWarning, match=r"only one .* tagged.*\['tea/NN'\].*\['tea'\]"):
        fc.compare([[("tea", "NN")]], [["tea"]], 1)

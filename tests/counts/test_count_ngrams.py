import numpy as np
import pytest
import reference
from hypothesis import given
from hypothesis import strategies as st
from support import block_sizes, documents, split, tiny_blocks, workers

import fastcolloc as fc

lengths = st.tuples(st.integers(1, 7), st.integers(1, 7)).map(sorted)


@given(documents, lengths, st.integers(1, 3), st.integers(1, 3), workers, block_sizes)
def test_equals_the_reference(docs, n, min_count, min_df, threads, block):
    counts, df = reference.ngrams(docs, *n), reference.document_frequencies(docs, *n)
    kept = {gram for gram in counts if counts[gram] >= min_count and df[gram] >= min_df}
    with tiny_blocks(block):
        options = {"min_count": min_count, "min_df": min_df, "workers": threads}
        table = fc.count_ngrams(docs, tuple(n), **options)
        with_df = fc.count_ngrams(docs, tuple(n), df=True, **options)
        assert dict(table.items()) == dict(with_df.items()) == {gram: counts[gram] for gram in kept}
    assert with_df.df.tolist() == [df[gram] for gram in with_df]
    assert all(table[gram] == counts[gram] for gram in kept)
    assert not any(gram in table for gram in counts.keys() - kept)
    for length in range(n[0], n[1] + 1):
        assert table.ids(length).tolist() == sorted(table.ids(length).tolist())


@pytest.mark.parametrize("n_words", [3, 300, 70_000])
def test_every_size_of_group_is_sorted_and_exact(n_words):
    rng = np.random.default_rng(n_words)
    ids = rng.permutation(n_words)[rng.zipf(1.3, 60_000) % n_words].astype(np.int32)
    ids.flags.writeable = False
    table = fc.count_ngrams(fc.Corpus.from_ids(ids), (2, 3), workers=3)
    for n in (2, 3):
        grams = np.lib.stride_tricks.sliding_window_view(ids, n)
        rows, counts = np.unique(grams, axis=0, return_counts=True)
        np.testing.assert_array_equal(table.ids(n), rows)
        np.testing.assert_array_equal(table.filter(n=n).counts, counts)


def test_longest_ngrams():
    docs = [list("abcdefghijklmnopqr")] * 2
    assert fc.count_ngrams(docs, (1, 16), df=True) == reference.ngrams(docs, 1, 16)


@pytest.mark.parametrize("docs", [[], [[]], [["a"], [None]]])
def test_nothing_to_count(docs):
    table = fc.count_ngrams(docs, (2, 3), df=True)
    assert (len(table), table.ids(3).shape, table.df.shape) == (0, (0, 3), (0,))
    assert (table.counts.dtype, table.score("pmi").shape) == (np.int64, (0,))
    assert list(table.rank()) == []


def test_empty_documents_are_kept():
    corpus = fc.Corpus.from_tokens([[], ["a"], [], ["a", "b"]])
    assert len(corpus) == 4
    assert fc.count_ngrams(corpus) == {("a", "b"): 1}


def test_a_dropped_word_invents_no_neighbours():
    corpus = fc.Corpus.from_tokens(split("salt and pepper"))
    assert fc.count_ngrams(corpus.drop(["and"])) == {}
    assert fc.count_pairs(corpus.drop(["and"]), (0, 1)) == {}
    assert fc.count_pairs(corpus.drop(["and"]), (0, 2)) == {("salt", "pepper"): 1}
    assert fc.count_ngrams(corpus.drop(["and"], close=True)) == {("salt", "pepper"): 1}


def test_no_phrase_crosses_punctuation():
    table = fc.count_ngrams(fc.Corpus.from_texts(["The end. Start again"] * 5))
    assert table == {("the", "end"): 5, ("start", "again"): 5}


def test_joined_strings_are_not_keys():
    table = fc.count_ngrams(split("ice cream | ice_cream | ice_cream | ice_cream | x y z"))
    assert table["ice", "cream"] == 1
    assert table.rank()[0].words == ("ice", "cream")
    assert table.rank()[0].score == 1


def test_short_words():
    assert len(fc.count_ngrams(fc.Corpus.from_texts(["물 한 잔"]))) == 2


def test_counts_above_2_to_the_24_are_exact():
    size = 2**24 + 3
    corpus = fc.Corpus.from_ids(np.zeros(size, np.int32))
    assert fc.count_ngrams(corpus) == {("0", "0"): size - 1}
    assert fc.count_pairs(corpus, 1) == {("0", "0"): 2 * (size - 1)}


def test_long_ngrams_of_distinct_tokens_are_pruned_early():
    corpus = fc.Corpus.from_ids(np.arange(1_000_000))
    assert len(fc.count_ngrams(corpus, (2, 5), min_count=2)) == 0


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"n": 17}, ValueError, "n must be from 1 to 16; found 17"),
        ({"n": 0}, ValueError, "n must be from 1 to 16"),
        ({"n": (3, 2)}, ValueError, r"Write \(2, 3\)"),
        ({"n": (2, 3, 4)}, ValueError, r"inclusive \(low, high\)"),
        ({"n": 2.0}, TypeError, "n must be a whole number"),
        ({"min_count": 0}, ValueError, "min_count must be 1 or more"),
        ({"min_df": "2"}, TypeError, "min_df"),
        ({"df": "no"}, TypeError, "df must be True or False"),
        ({"workers": 0}, ValueError, "workers must be 1 or more"),
        ({"memory": "lots"}, ValueError, "such as '2GB'"),
        ({"memory": "1MB"}, ValueError, "'16MB' or more"),
    ],
)
def test_bad_options(options, error, message):
    with pytest.raises(error, match=message):
        fc.count_ngrams(split("a b"), **options)


def test_huge_minimums_do_not_overflow():
    assert fc.count_ngrams(split("a b"), min_count=10**30, min_df=2**64) == {}

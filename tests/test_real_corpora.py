"""Figures that are known for the corpora in FASTCOLLOC_DATA."""

import lzma
import re

import numpy as np
import pytest

import fastcolloc as fc


@pytest.fixture(scope="module")
def english(data):
    word = re.compile(r"\w+(?:['’]\w+)*")
    with lzma.open(data / "english.txt.xz", "rt", encoding="utf-8") as lines:
        return fc.Corpus.from_tokens(filter(None, (word.findall(line.lower()) for line in lines)))


def test_size(english):
    assert (english.n_tokens, len(english.vocabulary), len(english)) == (
        18_759_564,
        110_433,
        311_914,
    )


def test_ngrams_under_any_budget(english):
    assert len(fc.count_ngrams(english)) == 3_008_377
    table = fc.count_ngrams(english, (2, 5), min_count=5, df=True)
    assert [len(table.ids(n)) for n in range(2, 6)] == [366_270, 401_023, 158_162, 32_735]
    frugal = fc.count_ngrams(english, (2, 5), min_count=5, df=True, memory="16MB", workers=3)
    assert all(np.array_equal(table.ids(n), frugal.ids(n)) for n in range(2, 6))
    assert np.array_equal(table.counts, frugal.counts)
    assert np.array_equal(table.df, frugal.df)


def test_window_matrix_under_any_budget(english):
    table = fc.count_pairs(english, 5)
    assert (len(table), table.total) == (23_415_082, 178_357_344)
    frugal = fc.count_pairs(english, 5, memory="16MB", workers=3)
    assert (table.matrix != frugal.matrix).nnz == 0


def test_korean_collocations(data):
    corpus = fc.read(data / "korean-tagged.txt.xz", tokenizer="whitespace")
    ranking = fc.collocations(corpus, n=(2, 3), min_count=10, top=15)
    assert (len(ranking), ranking[0].words) == (15, ("알/NNP", "파치노/NNP"))
    assert ranking[0].score == pytest.approx(0.993078, abs=5e-7)


def test_the_collocates_of_money_are_no_function_words(data):
    ranking = fc.collocates(fc.read(data / "english.txt.xz"), "money", top=4)
    assert [row.words[0] for row in ranking] == ["sum", "spent", "pay", "spend"]

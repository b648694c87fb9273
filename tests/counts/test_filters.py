import numpy as np
import pytest
import reference
from hypothesis import given
from hypothesis import strategies as st
from support import NEW_YORK, block_sizes, documents, split, tiny_blocks

import fastcolloc as fc

TAGGED = [
    [("밤", "NNG"), ("하늘", "NNG"), ("이", "JKS")],
    [("밤", "NNP"), ("것", "NNB"), ("?", "?")],
    [("big", "ADJ"), ("city", "NOUN")],
]
some_words = st.none() | st.lists(st.sampled_from(["a", "b", "c", "밤", "unknown"]), max_size=2)
minimums = st.integers(1, 2)


def phrases(table):
    return {" ".join(words) for words in table}


@given(
    documents, minimums, minimums, some_words, some_words, some_words, st.booleans(), block_sizes
)
def test_equals_the_reference(docs, min_count, min_df, stopwords, include, exclude, maximal, block):
    df = reference.document_frequencies(docs, 1, 4)
    kept = {
        gram: count
        for gram, count in reference.ngrams(docs, 1, 4).items()
        if count >= min_count
        and df[gram] >= min_df
        and not {gram[0], gram[-1]} & set(stopwords or ())
        and (include is None or set(gram) & set(include))
        and not set(gram) & set(exclude or ())
    }
    held = {(part, count) for gram, count in kept.items() for part in (gram[1:], gram[:-1])}
    expected = dict(kept.items() - held) if maximal else kept
    options = {"min_count": min_count, "min_df": min_df, "stopwords": stopwords}
    options |= {"include": include, "exclude": exclude, "maximal": maximal}
    with tiny_blocks(block):
        table = fc.count_ngrams(docs, (1, 4), df=True).filter(**options)
    assert dict(table.items()) == expected
    assert table.df.tolist() == [df[gram] for gram in table]
    assert fc.collocations(docs, (1, 4), measure="pmi", **options) == table.rank("pmi")


def test_fragments():
    table = fc.count_ngrams(split("red wine vinegar | red wine vinegar | red wine"), (2, 3))
    assert phrases(table.filter(min_count=2, maximal=True)) == {"red wine", "red wine vinegar"}


def test_one_longer_row_must_have_the_whole_count():
    assert "a b" in phrases(fc.count_ngrams(split("a b c | a b d"), (2, 3)).filter(maximal=True))


def test_maximal_comes_last():
    table = fc.count_ngrams(split("the new york"), (2, 3))
    assert phrases(table.filter(stopwords=["the"], maximal=True)) == {"new york"}


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"tags": ["NNG|NNP NN*"]}, {"밤/NNG 하늘/NNG", "밤/NNP 것/NNB"}),
        ({"tags": ["NNP  *", "ADJ NOUN", "* * *"]}, {"밤/NNP 것/NNB", "big/ADJ city/NOUN"}),
        ({"tags": ["NNG NNB", "* ?"]}, {"것/NNB ?/?"}),
        ({"include": ["밤"]}, {"밤/NNG 하늘/NNG", "밤/NNP 것/NNB"}),
        ({"include": ["밤/NNP"]}, {"밤/NNP 것/NNB"}),
        ({"include": {"밤"}, "exclude": [("밤", "NNG")]}, {"밤/NNP 것/NNB"}),
        ({"stopwords": ["밤", "이", "?"]}, {"big/ADJ city/NOUN"}),
    ],
)
def test_tagged_words(options, expected):
    assert phrases(fc.count_ngrams(TAGGED, (1, 3)).filter(n=2, **options)) == expected
    assert phrases(fc.count_pairs(TAGGED, (0, 1)).filter(**options)) == expected
    assert phrases(r.words for r in fc.collocations(TAGGED, min_count=1, **options)) == expected


def test_words_are_read_once():
    ranking = fc.collocations(NEW_YORK, (2, 3), min_count=2, stopwords=iter(["is", "city"]))
    assert [row.words for row in ranking] == [("new", "york")]


def test_scores_that_need_more_survive_a_filter():
    table = fc.count_ngrams(NEW_YORK, (2, 4), df=True, subpatterns=True)
    mask = np.arange(len(table)) % 3 == 0
    for name in ("si1", "log_likelihood", "conservative_npmi"):
        np.testing.assert_array_equal(table.filter(mask).score(name), table.score(name)[mask])


def test_min_df_of_document_pairs():
    pairs = fc.count_pairs(split("a b a b | a b c"), "document")
    assert phrases(pairs.filter(min_df=2, maximal=True)) == {"a b", "b a"}


def test_nothing_to_filter():
    assert len(fc.count_ngrams([], (2, 3)).filter(stopwords=["a"], maximal=True)) == 0


@pytest.mark.parametrize(
    ("docs", "options", "error", "message"),
    [
        (NEW_YORK, {"tags": ["N N", "N N N"]}, ValueError, "tags needs a tagged corpus"),
        (TAGGED, {"tags": ["ADJ NOUN"]}, ValueError, r"found none of 3.*'\* \* \*'"),
        (TAGGED, {"tags": "ADJ NOUN"}, TypeError, r"Write \['ADJ NOUN'\]"),
        (NEW_YORK, {"stopwords": "english"}, TypeError, "stopwords must be a list"),
        (NEW_YORK, {"include": [3]}, TypeError, "include holds 3"),
        (NEW_YORK, {"min_df": 2}, ValueError, "min_df needs document frequencies.*df=True"),
        (NEW_YORK, {"maximal": 1}, TypeError, "maximal must be True or False"),
        (NEW_YORK, {"mask": [True]}, ValueError, "one value for each"),
        (NEW_YORK, {"n": 4}, ValueError, r"counted \(2, 3\)"),
    ],
)
def test_bad_options(docs, options, error, message):
    with pytest.raises(error, match=message):
        fc.count_ngrams(docs, (2, 3)).filter(**options)

"""What is given back to the library keeps its tags, and a table's row is no document."""

import json
import pickle
from collections import Counter, namedtuple

import pytest

import fastcolloc as fc
from fastcolloc import compat

TAGGED = fc.Corpus.from_tokens([[("가능", "NNG"), ("성", "XSN"), None, "and/or"]] * 2)
RECORD = {"text": "a b", "label": 1}


@pytest.mark.parametrize(
    "take",
    [
        list,
        lambda corpus: [corpus[0], corpus[1][:]],
        lambda corpus: [[word for word in words] for words in corpus],  # noqa: C416
        lambda corpus: pickle.loads(pickle.dumps(list(corpus))),
    ],
)
def test_tags_survive_token_lists(take):
    lists = take(TAGGED)
    assert json.dumps(lists[0], ensure_ascii=False) == '["가능/NNG", "성/XSN", null, "and/or"]'
    again = fc.Corpus.from_tokens(lists)
    assert again.vocabulary.tags == TAGGED.vocabulary.tags == (None, "NNG", "XSN")
    assert again.drop(["성"])[0] == ["가능/NNG", None, None, "and/or"]


def test_tags_survive_every_other_way_out():
    words, table = TAGGED.vocabulary, fc.count_ngrams(TAGGED)
    assert fc.Vocabulary(list(words)).tags == fc.Vocabulary(words[:]).tags == words.tags
    line = fc.concordance(TAGGED, "성")[0]
    for phrase in (next(iter(table)), table.rank()[0].words, line.left + line.node):
        assert fc.Corpus.from_tokens([phrase]).vocabulary.tags == ("NNG", "XSN")


def test_merging_a_token_list_equals_merging_its_corpus():
    for phrase in (("가능", "성"), ("가능/NNG", "성/XSN")):
        merger = fc.PhraseMerger([phrase])
        from_lists = fc.Corpus.from_tokens(merger.merge_all(list(TAGGED)))
        assert from_lists[0] == merger.merge_all(TAGGED)[0] == ["가능_성/XSN", None, "and/or"]
        assert from_lists.vocabulary.forms == ("and/or", "가능_성")


@pytest.mark.parametrize("record", [RECORD, namedtuple("Review", "text label")("a b", "good")])
@pytest.mark.parametrize(
    "call",
    [
        fc.collocations,
        compat.Phrases,
        lambda records: list(fc.PhraseMerger([("a", "b")]).merge_all(records)),
    ],
)
def test_records_are_no_documents(call, record):
    with pytest.raises(TypeError, match=r"\['text', 'label'\].*Pick a column"):
        call([record] * 5)


def test_a_tokenizer_that_returns_a_record():
    with pytest.raises(TypeError, match="list of tokens"):
        fc.Corpus.from_texts(["a"], tokenizer=lambda text: {"input_ids": [1]})


def test_a_bag_of_words_is_a_document():
    bags = [Counter("aba"), {"a": 2, "b": 1}, dict.fromkeys("ab")]
    assert list(fc.Corpus.from_tokens(bags)) == [["a", "b"]] * 3

"""The "words" tokenizer against Unicode's UAX #29, as the regex package implements it."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

import fastcolloc as fc

regex = pytest.importorskip("regex")

WORDS = [
    *["don't", "3.14", "1,000", "a1", "new_york", "naïve", "col·lecció", "слово", "λόγος"],
    *["צה״ל", "كلمة", "می\u200cروم", "हिन्दी", "தமிழ்", "한국어", "ㅋㅋ", "カタカナ", "Հայերեն"],
]
BETWEEN = [" ", "\n", ", ", ". ", " (", ") ", "—", "/", "! ", " “", "” ", "\xa0", "…", " - ", "+"]


def split_by_unicode(text):
    pieces = regex.split(r"\b", text, flags=regex.WORD | regex.V1)
    return [piece for piece in pieces if regex.search(r"[\p{L}\p{N}]", piece)]


def split_by_us(text):
    return fc.Corpus.from_texts([text], lowercase=False, punctuation="drop")[0]


@given(st.lists(st.tuples(st.sampled_from(WORDS), st.sampled_from(BETWEEN)), max_size=12))
def test_words_end_where_unicode_says(parts):
    text = "".join(word + mark for word, mark in parts)
    assert split_by_us(text) == split_by_unicode(text)


@pytest.mark.parametrize(
    ("text", "ours", "unicodes"),
    [
        ("drawing-room", "drawing-room", "drawing room"),
        ("end.Next", "end Next", "end.Next"),
        ("note:this", "note this", "note:this"),
        ("1;2", "1 2", "1;2"),
        ("80's", "80's", "80 s"),
        ("정치·경제", "정치 경제", "정치·경제"),
        ("绿茶", "绿茶", "绿 茶"),
    ],
)
def test_the_departures_that_the_manual_lists(text, ours, unicodes):
    assert (split_by_us(text), split_by_unicode(text)) == (ours.split(), unicodes.split())

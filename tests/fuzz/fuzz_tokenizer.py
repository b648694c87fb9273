"""Any text gives the same tokens wherever its jobs are cut, and they encode again as they are."""

import unicodedata
from unittest import mock

import fastcolloc as fc
from fastcolloc.encoding import _pieces

# The compiled tokenizer takes 2,048 characters at a time, which only a repeated text crosses.
REPEATS = (1, 1, 1, 1, 1, 3, 50, 700)


def seeds():
    texts = ["Don't stop: 3.14, a-b\n\nc_d", "é’s \xa0ÿ", "밤을 한 e\u0301", "❤\ufe0f😀 \ud800|İΣ"]
    return [
        bytes([options, 1]) + text.encode("utf-8", "surrogatepass")
        for text in texts
        for options in (0, 1, 2, 3, 30, 31)
    ]


def check(data):
    if len(data) < 2:
        return
    try:
        text = data[2:].decode("utf-8", "surrogatepass")
    except UnicodeDecodeError:
        text = data[2:].decode("utf-8", "surrogateescape")
    repeats = min(REPEATS[data[0] // 4 % 8], 10_000 // (len(text) + 1) + 1)
    texts = [part * repeats for part in text.split("|")]
    punctuation = ("gap", "drop", "keep", None)[data[0] % 4]
    options = {"punctuation": punctuation} if punctuation else {"tokenizer": "whitespace"}

    corpus = fc.Corpus.from_texts(texts, **options)
    documents = list(corpus)
    with mock.patch.object(_pieces, "JOB_SIZE", 1 + data[1] + len(text) * repeats // 8):
        assert list(fc.Corpus.from_texts(texts, workers=1, **options)) == documents
    assert fc.Corpus.from_tokens(documents).vocabulary == corpus.vocabulary
    if not punctuation:
        assert documents == [[unicodedata.normalize("NFC", w) for w in t.split()] for t in texts]

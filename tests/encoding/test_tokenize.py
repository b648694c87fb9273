import sys
import unicodedata
from itertools import groupby

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import block_sizes, tiny_blocks, workers

import fastcolloc as fc

texts = st.text("aaB1 2_ \n\t'’-.,!é\u0301한\u1112\u1161\xa0❤\ufe0f😀Σ", max_size=40)
punctuation = st.sampled_from(["gap", "drop", "keep"])


def nfc(text):
    return unicodedata.normalize("NFC", text)


def naive_words(text, punctuation="gap"):
    """Each character is a space, part of a word, a symbol, or a mark on a symbol."""

    def is_mark(character):
        return unicodedata.category(character).startswith("M")

    def in_word(character):
        return character.isalnum() or character == "_" or is_mark(character)

    tokens, state = [], "space"
    for before, character, after in zip(" " + text, text, text[1:] + " ", strict=False):
        joins = (character in "'’-" and in_word(after)) or (
            character in ".," and before.isdecimal() and after.isdecimal()
        )
        if character.isspace():
            state = "space"
        elif (state == "symbol" and is_mark(character)) or (
            state == "word" and (in_word(character) or joins)
        ):
            tokens[-1][1] += character
        else:
            state = "word" if in_word(character) else "symbol"
            tokens.append([state, character])
    words = []
    for kind, run in groupby(tokens, lambda token: token[0]):
        if kind == "word":
            words += [nfc(word.lower().replace("’", "'")) for _, word in run]
        elif punctuation != "drop":
            words += [nfc(symbol) for _, symbol in run] if punctuation == "keep" else [None]
    return words


@given(st.lists(texts, max_size=4), punctuation, workers, block_sizes)
def test_words_equals_the_reference(given_texts, punctuation, threads, block):
    with tiny_blocks(block):
        corpus = fc.Corpus.from_texts(given_texts, punctuation=punctuation, workers=threads)
    expected = [naive_words(text, punctuation) for text in given_texts]
    assert list(corpus) == expected
    assert corpus.vocabulary == fc.Corpus.from_tokens(expected).vocabulary


@pytest.mark.parametrize("punctuation", ["gap", "keep"])
def test_words_and_marks_longer_than_the_scanners_buffers(punctuation):
    text = "".join(
        f"{'가' * n}-{'b' * n} !{chr(0x301) * n}?{'x ' * n}" for n in (1, 700, 2047, 9000)
    )
    corpus = fc.Corpus.from_texts([text, "!" * 9000], punctuation=punctuation)
    assert list(corpus) == [naive_words(text, punctuation), naive_words("!" * 9000, punctuation)]


def test_words():
    text = "Don’t enter Mr. Grey's drawing-room -- 3.14, 1,000 a.b 'x' हिन्दी snake_case"
    assert fc.Corpus.from_texts([text])[0] == [
        "don't", "enter", "mr", None, "grey's", "drawing-room", None, "3.14", None, "1,000",
        "a", None, "b", None, "x", None, "हिन्दी", "snake_case",
    ]  # fmt: skip


def test_an_emojis_selector_is_no_word():
    assert fc.Corpus.from_texts(["love ❤️ it"])[0] == ["love", None, "it"]


def test_words_are_composed_and_case_is_optional():
    corpus = fc.Corpus.from_texts(
        [unicodedata.normalize("NFD", "한글 Café"), "한글"], lowercase=False
    )
    assert list(corpus) == [["한글", "Café"], ["한글"]]
    assert corpus.vocabulary.counts.tolist() == [2, 1]


def test_whitespace_splits_where_python_does():
    text = "A".join(map(chr, [*range(0x3100), 0xD800, 0xFEFF, sys.maxunicode]))
    corpus = fc.Corpus.from_texts([text], tokenizer="whitespace")
    assert corpus[0] == list(map(nfc, text.split()))


def test_a_function_as_the_tokenizer():
    def tag(text):
        return [(word, "NN") if word != "," else None for word in text.split()]

    assert fc.Corpus.from_texts(["A , b"], tokenizer=tag)[0] == ["A/NN", None, "b/NN"]
    corpus = fc.Corpus.from_texts(["A a"], tokenizer=tag, lowercase=True)
    assert (list(corpus.vocabulary), corpus.vocabulary.tags) == (["a/NN"], ("NN",))


@given(texts, st.sampled_from(["line", "paragraph", "file"]), punctuation, workers, block_sizes)
def test_documents_of_a_file(tmp_path_factory, text, document, punctuation, threads, block):
    path = tmp_path_factory.getbasetemp() / "documents.txt"
    path.write_bytes(text.encode())
    lines = text.removesuffix("\n").split("\n") if text else []
    runs = groupby(lines, lambda line: bool(line.strip()))
    paragraphs = [naive_words(" ".join(run), punctuation) for has_text, run in runs if has_text]
    whole = []
    for index, paragraph in enumerate(paragraphs):
        for word in [None] * (index > 0) + paragraph:
            whole += [] if word is None and whole[-1:] == [None] else [word]
    by_line = [naive_words(line, punctuation) for line in lines]
    with tiny_blocks(block):
        corpus = fc.read(path, document=document, punctuation=punctuation, workers=threads)
    assert list(corpus) == {"line": by_line, "paragraph": paragraphs, "file": [whole]}[document]


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"texts": "one text"}, TypeError, r"write \[text\]"),
        ({"texts": [["a"]]}, TypeError, "document 0 .*from_tokens"),
        ({"texts": ["a", b"b"]}, TypeError, "document 1 .*Decode"),
        ({"tokenizer": "word"}, ValueError, "Did you mean 'words'"),
        ({"tokenizer": 3}, TypeError, "tokenizer must be"),
        ({"tokenizer": str.lower}, TypeError, "must return a list of tokens"),
        ({"punctuation": "remove"}, ValueError, "'gap', 'drop', 'keep'"),
        ({"tokenizer": "whitespace", "punctuation": "drop"}, ValueError, r"corpus\.drop"),
        ({"lowercase": "no"}, TypeError, "lowercase must be True or False"),
    ],
)
def test_bad_arguments(arguments, error, message):
    with pytest.raises(error, match=message):
        fc.Corpus.from_texts(**{"texts": ["a"], **arguments})

"""Kept text, sentences, and the columns that a batch of tokens brings with it."""

import io
from functools import partial

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import block_sizes, tiny_blocks, workers
from support_text import ALPHABET, pack, split_raw

import fastcolloc as fc
from fastcolloc._kernels.text.breaks import Break
from fastcolloc.corpus import encode_contents, get_heads, make_corpus
from fastcolloc.encoding import Batches, TextBatch, TextOptions, TokenBatch

texts = st.lists(st.sampled_from(ALPHABET), max_size=90).map("".join)
prose = st.lists(
    st.sampled_from(
        ["Mr", "A", "no", "It", "5", "가", " ", " ", "\n", ".", ".", "?", "”", "。", ","]
    ),
    max_size=40,
).map("".join)
# A function takes another path than a built-in tokenizer.
both_paths = pytest.mark.parametrize("tokenizer", ["words", str.split])


def list_texts(corpus):
    return [corpus.text(document) for document in range(len(corpus))]


def list_spellings(corpus, document):
    words = enumerate(corpus[document])
    return [corpus.text(document, place, place + 1) for place, word in words if word is not None]


@given(
    st.lists(texts, max_size=4),
    st.sampled_from(["words", "characters"]),
    st.sampled_from(["gap", "drop", "keep"]),
    workers,
    block_sizes,
)
def test_each_token_knows_its_text(given_texts, tokenizer, punctuation, threads, block):
    options = {"tokenizer": tokenizer, "punctuation": punctuation}
    with tiny_blocks(block):
        corpus = fc.Corpus.from_texts(given_texts, keep_text=True, workers=threads, **options)
    assert list(corpus) == list(fc.Corpus.from_texts(given_texts, **options))
    assert list_texts(corpus) == given_texts
    kinds = ("word", "symbol") if punctuation == "keep" else ("word",)
    for number, text in enumerate(given_texts):
        expected = [spelling for kind, spelling in split_raw(text, tokenizer) if kind in kinds]
        assert list_spellings(corpus, number) == expected


@both_paths
@pytest.mark.parametrize("size", [3, 1000])
@pytest.mark.parametrize("out", [None, "a.fc"])
@pytest.mark.parametrize(
    ("document", "expected"),
    [
        ("line", ["", "We came. To", "뉴욕", " ", "", "Rain", "End"]),
        ("sentence", ["We came.", "To\n뉴욕", "Rain", "End"]),
        ("paragraph", ["We came. To\n뉴욕", "Rain", "End"]),
    ],
)
def test_the_text_of_files(tmp_path, tokenizer, size, out, document, expected):
    contents = ["\ufeff\r\nWe came. To\r\n뉴욕\n \n\nRain", "", "End\n"]
    paths = [tmp_path / f"{number}.txt" for number in range(3)]
    for path, content in zip(paths, contents, strict=True):
        path.write_bytes(content.encode())
    options = {"tokenizer": tokenizer, "document": document, "out": out and tmp_path / out}
    with tiny_blocks(size):
        corpus = fc.read(paths, keep_text=True, **options)
    for kept in [corpus, *([fc.load(tmp_path / out)] if out else [])]:
        assert list_texts(kept) == expected
        assert list_spellings(kept, len(kept) - 1) == ["End"]
    if document == "sentence":
        assert corpus.meta["parent"].tolist() == [0, 0, 1, 2]


@both_paths
def test_the_text_of_a_whole_file(tokenizer):
    stream = io.BytesIO(b"A b\n\nC")
    corpus = fc.read(stream, document="file", tokenizer=tokenizer, keep_text=True)
    assert (list_texts(corpus), list_spellings(corpus, 0)) == (["A b\n\nC"], ["A", "b", "C"])


def test_a_gap_has_its_punctuation_and_a_long_token_all_its_text():
    corpus = fc.Corpus.from_texts([f"So?! — {'X' * 70_000} y"], keep_text=True)
    assert [corpus.text(0, n, n + 1) for n in range(4)] == ["So", "?! —", "X" * 70_000, "y"]


@both_paths
@pytest.mark.parametrize(
    "marked",
    [
        "We want peace. |Taxes are high! |Are they?! |“Yes.” |(No.) |5 more… |The end",
        "Mr. J. R. Grey of the U.S. Navy paid 3.14 for No. 5, e.g. Tea. |No. |So did I. |Fine",
        "“Why?” she asked. “and . . . then?”, he said. |See example.com or Yahoo!Mail",
        "One line\nAnd another\r\n \r\n|a heading\n\n\n|DON'T. |Éa. |Да. |Нет. да",
        "他来了。|“好！”|她说：“走吧？”，就走了。|3.5元",
        '좋다...|그런데 길다!ㅋㅋ "끝났다."라고 했다. |10점',
    ],
)
def test_where_sentences_end(tokenizer, marked):
    options = {"document": "sentence", "keep_text": True, "tokenizer": tokenizer}
    corpus = fc.Corpus.from_texts([marked.replace("|", "")], **options)
    assert list_texts(corpus) == [sentence.strip() for sentence in marked.split("|")]


def test_whitespace_tokens_are_never_divided():
    corpus = fc.Corpus.from_texts(
        ["좋다.그런데 왜? 끝"], tokenizer="whitespace", document="sentence"
    )
    assert list(corpus) == [["좋다.그런데", "왜?"], ["끝"]]


@given(
    st.lists(prose, max_size=3),
    st.sampled_from(["sentence", "line", "paragraph"]),
    workers,
    block_sizes,
)
def test_parts_do_not_depend_on_blocks_or_the_tokenizer(given_texts, part, threads, block):
    split = partial(fc.Corpus.from_texts, given_texts, document=part, keep_text=True)
    with tiny_blocks(block):
        corpus = split(workers=threads)
    by_function, parts = split(tokenizer=str.split), list_texts(corpus)
    assert parts == list_texts(by_function)
    assert corpus.meta["parent"].tolist() == by_function.meta["parent"].tolist()
    assert list(corpus) == list(fc.Corpus.from_texts(parts))
    for number, text in enumerate(given_texts):
        own = np.flatnonzero(corpus.meta["parent"] == number)
        assert "".join("".join(parts[place] for place in own).split()) == "".join(text.split())


@given(prose, block_sizes)
def test_a_files_sentences_are_those_of_its_paragraphs(text, block):
    read = partial(fc.read, keep_text=True)
    paragraphs = list_texts(read(io.BytesIO(text.encode()), document="paragraph"))
    expected = fc.Corpus.from_texts(paragraphs, document="sentence", keep_text=True)
    with tiny_blocks(block):
        corpus = read(io.BytesIO(text.encode()), document="sentence")
    assert list_texts(corpus) == list_texts(expected)
    assert corpus.meta["parent"].tolist() == expected.meta["parent"].tolist()


@both_paths
def test_lines_and_paragraphs_of_texts(tokenizer):
    split = partial(fc.Corpus.from_texts, ["a\r\nb\n\nc\n", None, "d"], tokenizer=tokenizer)
    lines, paragraphs = split(document="line"), split(document="paragraph")
    assert list(lines) == [["a"], ["b"], [], ["c"], [], ["d"]]
    assert lines.meta["parent"].tolist() == [0, 0, 0, 0, 1, 2]
    assert list(paragraphs) == [["a", "b"], ["c"], [], ["d"]]


@both_paths
def test_the_sentences_of_a_table(tmp_path, tokenizer):
    (tmp_path / "a.csv").write_text("title,body\nHot,It is. Very\n,Cold\nWet,\n")
    read = partial(fc.read, tmp_path / "a.csv", column=["title", "body"], tokenizer=tokenizer)
    corpus = read(document="sentence", keep_text=True)
    assert list_texts(corpus) == ["Hot", "It is.", "Very", "Cold", "Wet"]
    assert corpus.meta["parent"].tolist() == [0, 0, 0, 1, 2]
    assert read(keep_text=True).text(0) == "Hot\nIt is. Very"


def test_sentences_repeat_the_metadata_of_their_rows():
    batch = TextBatch(*pack(["A b. C", "D"]), note=[2001, 2002])
    pieces = [Batches([lambda: batch], finish=lambda notes: notes[0]) for _ in range(2)]

    def make_meta(findings, n_rows):
        assert n_rows.tolist() == [2, 2]
        return {"year": np.concatenate(findings)}

    options = TextOptions(split="sentence")
    corpus = make_corpus(encode_contents(pieces, options, 2, False, make_meta=make_meta))
    assert corpus.meta["year"].tolist() == [2001, 2001, 2002] * 2


def test_layers_and_heads_follow_their_tokens_past_punctuation():
    def make_batch():
        text, starts, ends = pack(["“", "Cats", ",", ",", "ran", ""])
        original = TextBatch(text, starts, ends.copy())
        ends[[0, 2, 3, 5]] = [Break.PUNCTUATION] * 3 + [Break.DOCUMENT_END]
        layers = {"lemma": TokenBatch(*pack(["“", "cat", ",", ",", "run", ""]))}
        layers["deprel"] = TokenBatch(*pack(["punct", "nsubj", "punct", "punct", "root", ""]))
        heads = np.int32([4, 3, 2, 1, -1, 0])
        return TokenBatch(text, starts, ends, original=original, layers=layers, heads=heads)

    piece = Batches([make_batch] * 2, on_workers=True)
    corpus = make_corpus(encode_contents([piece], TextOptions(keep_text=True), 2, False))
    assert list(corpus.view("lemma")) == [[None, "cat", None, "run"]] * 2
    assert get_heads(corpus).tolist() == [0, 2, 0, 0] * 2
    assert (corpus.text(1), list_spellings(corpus, 1)) == ("“Cats,,ran", ["Cats", "ran"])


def test_a_functions_tokens_are_found_whatever_their_case():
    corpus = fc.Corpus.from_texts(
        ["İ ΟΔΟΣ, The end"], tokenizer=lambda _: ["οδος", None, ("the", "DT")], keep_text=True
    )
    assert list_spellings(corpus, 0) == ["ΟΔΟΣ", "The"]
    with pytest.raises(ValueError, match=r"keep_text=True needs tokens that are parts .* 'run'"):
        fc.Corpus.from_texts(["ran"], tokenizer=lambda _: ["run"], keep_text=True)


def test_what_cannot_be_split(tmp_path):
    (tmp_path / "a.jsonl").write_text('{"text": ["a", "b"]}\n')
    with pytest.raises(ValueError, match="document='sentence' needs texts"):
        fc.read(tmp_path / "a.jsonl", column="text", document="sentence")
    with pytest.raises(ValueError, match="cannot split tagged text"):
        fc.read(io.BytesIO(b"a/DT"), format="tagged", document="sentence")
    with pytest.raises(ValueError, match="document must be"):
        fc.Corpus.from_texts(["a"], document="file")

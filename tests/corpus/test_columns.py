"""Text, layers, heads and metadata stay in line with the tokens, as a naive model has them."""

import pickle
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import block_sizes, tiny_blocks

import fastcolloc as fc
from fastcolloc import corpus as internals
from fastcolloc.encoding import spell_tokens

pytestmark = pytest.mark.filterwarnings("ignore:.*none of these words", "ignore:.*left out")


@dataclass(frozen=True)
class Token:
    word: str | None
    start: int  # in characters
    end: int
    lemma: str | None = None
    upos: str | None = None
    deprel: str | None = None
    head: int | None = None


@dataclass(frozen=True)
class Document:
    text: str
    tokens: tuple[Token, ...]
    meta: dict


@st.composite
def annotated_documents(draw):
    words = draw(st.lists(st.sampled_from(["a", "a", "b", "b", "밤", "É", None]), max_size=7))
    text, tokens = draw(st.sampled_from(["", " "])), []
    for i, word in enumerate(words):
        start, text = len(text), text + (word or ",”")
        token = Token(word, start, len(text))
        if word:
            head = draw(st.integers(0, len(words) - 1))
            lemma, upos, deprel = (draw(st.sampled_from(x)) for x in (["x", "Y"], "NV", "pq"))
            head = head if head != i and words[head] else None
            token = replace(token, lemma=lemma, upos=upos, deprel=deprel, head=head)
        tokens.append(token)
        text += draw(st.sampled_from(["", " ", "\n\u3000"]))
    meta = {"year": draw(st.integers(1, 3)), "genre": draw(st.sampled_from(["", "news", "시"]))}
    return Document(text, tuple(tokens), meta)


def build(model):
    corpus = fc.Corpus.from_tokens([[t.word for t in d.tokens] for d in model])
    data, bounds, starts, lengths, heads = b"", [], [], [], []
    for d in model:
        data += b"\xff"
        for i, t in enumerate(d.tokens):
            starts.append(len(data) + len(d.text[: t.start].encode()))
            lengths.append(len(t.word.encode()) if t.word else 0xFFFF)
            heads.append(0 if t.head is None else t.head - i)
        bounds.append([len(data), len(data := data + d.text.encode())])
    text = internals.KeptText(
        np.frombuffer(data, np.uint8),
        np.array(bounds, np.int64).reshape(-1, 2),
        np.array(starts, np.uint32),
        np.array(lengths, np.uint16),
    )
    layers = {
        name: internals.Layer(
            *spell_tokens(getattr(t, name) for d in model for t in d.tokens)[::-1]
        )
        for name in ("lemma", "upos", "deprel")
    }
    contents = replace(
        internals.get_contents(corpus), text=text, layers=layers, heads=np.array(heads, np.int32)
    )
    meta = {"year": np.array([d.meta["year"] for d in model], int)}
    return internals.make_corpus(contents).with_meta(meta, genre=[d.meta["genre"] for d in model])


def assert_alike(corpus, model):
    assert list(corpus) == [[t.word for t in d.tokens] for d in model]
    for name in ("lemma", "upos", "deprel"):
        assert list(corpus.view(name)) == [[getattr(t, name) for t in d.tokens] for d in model]
    heads = [0 if t.head is None else t.head - i for d in model for i, t in enumerate(d.tokens)]
    assert internals.get_heads(corpus).tolist() == heads
    for index, d in enumerate(model):
        assert corpus.text(index) == d.text
        assert {name: values[index] for name, values in corpus.meta.items()} == d.meta
        for i, t in enumerate(d.tokens):
            assert corpus.text(index, i, i + 1) == d.text[t.start : t.end]
            assert corpus.text(index, i) == d.text[t.start : d.tokens[-1].end]


def renumber(document, tokens, places):
    """`places` has each old token's new place, or None if it is no longer a token."""
    heads = (None if t.head is None else places[t.head] for t in tokens)
    moved = (replace(t, head=h if h != i else None) for i, (t, h) in enumerate(zip(tokens, heads)))  # noqa: B905
    return replace(document, tokens=tuple(moved))


def drop(document, word, close):
    tokens, places = [], []
    for t in document.tokens:
        places.append(None if t.word == word else len(tokens))
        if t.word != word or not close:
            tokens.append(Token(None, t.start, t.end) if t.word == word else t)
    return renumber(document, tokens, places)


def merge(document, merger):
    old, tokens, places = document.tokens, [], []
    ends = dict(merger.spans([t.word for t in old]))
    while (i := len(places)) < len(old):
        parts = old[i : ends.get(i, i + 1)]
        outside = [t for t in parts if t.head not in range(i, i + len(parts))]
        token = outside[-1] if outside else parts[0]
        if len(parts) > 1:
            word, lemma = ("+".join(getattr(t, k) for t in parts) for k in ("word", "lemma"))
            upos = parts[0 if merger.tag == "first" else -1].upos
            token = Token(
                word, parts[0].start, parts[-1].end, lemma, upos, token.deprel, token.head
            )
        places += [len(tokens)] * len(parts)
        tokens.append(token)
    return renumber(document, tokens, places)


def group(model, by):
    labelled = sorted((d for d in model if d.meta[by] != ""), key=lambda d: d.meta[by])
    groups = [list(same) for _, same in groupby(labelled, lambda d: d.meta[by])]
    constant = [
        k
        for k in (model[0].meta if model else [])
        if all(len({d.meta[k] for d in g}) == 1 for g in groups)
    ]
    for documents in groups:
        text, tokens = "", []
        for d in documents:
            if tokens and d.tokens:
                tokens.append(Token(None, len(text) - 1, len(text) - 1))
            shift, first = len(text), len(tokens)
            for t in d.tokens:
                head = None if t.head is None else t.head + first
                tokens.append(replace(t, start=t.start + shift, end=t.end + shift, head=head))
            text += d.text + "\n"
        yield Document(text[:-1], tuple(tokens), {k: documents[0].meta[k] for k in constant})


OPERATIONS = ["select", "slice", "drop", "close", "merge", "view", "group", "save", "pickle"]


@given(st.lists(annotated_documents(), max_size=5), st.data(), block_sizes)
def test_columns_stay_in_line(tmp_path_factory, model, data, block):
    corpus, path = build(model), tmp_path_factory.mktemp("columns") / "corpus.fc"
    with tiny_blocks(block):
        for operation in data.draw(st.lists(st.sampled_from(OPERATIONS), min_size=1, max_size=4)):
            if operation == "select" and model:
                chosen = data.draw(st.lists(st.integers(0, len(model) - 1), max_size=5))
                corpus, model = corpus[chosen], [model[i] for i in chosen]
            elif operation == "slice":
                corpus, model = corpus[1:], model[1:]
            elif operation in ("drop", "close"):
                word, out = (
                    data.draw(st.sampled_from("abx")),
                    data.draw(st.sampled_from([None, path])),
                )
                corpus = corpus.drop([word], close=operation == "close", out=out)
                model = [drop(d, word, operation == "close") for d in model]
            elif operation == "merge":
                phrases = [("a", "b", "a"), ("a", "b"), ("b", "b"), ("x", "Y"), ("a", "a")]
                tag = data.draw(st.sampled_from(["first", "last"]))
                merger = fc.PhraseMerger(phrases, delimiter="+", tag=tag)
                corpus, model = merger.merge_all(corpus), [merge(d, merger) for d in model]
            elif operation == "view":
                corpus = corpus.view("lemma")
                model = [
                    replace(d, tokens=tuple(replace(t, word=t.lemma) for t in d.tokens))
                    for d in model
                ]
            elif operation == "group" and corpus.meta:
                by = data.draw(st.sampled_from(list(corpus.meta)))
                corpus, model = corpus.group(by), list(group(model, by))
            elif operation == "save":
                fc.save(corpus, path)
                corpus = fc.load(path)
            elif operation == "pickle":
                corpus = pickle.loads(pickle.dumps(corpus))
    assert_alike(corpus, model)


SECRET = Document("top secret", (Token("top", 0, 3, "x", "N", "p"),), {"year": 1, "genre": "spies"})
PUBLIC = Document("Tea", (Token("Tea", 0, 3, "tea", "N", "p"),), {"year": 2, "genre": "news"})


def test_a_saved_part_holds_no_text_or_metadata_of_the_rest(tmp_path):
    fc.save(build([SECRET, PUBLIC])[1:], tmp_path / "part.fc")
    saved = (tmp_path / "part.fc").read_bytes()
    assert (b"Tea" in saved, b"secret" in saved, b"spies" in saved) == (True, False, False)


def test_starts_wrap_around_in_a_text_of_more_than_4_gib(tmp_path):
    data = np.memmap(tmp_path / "sparse", np.uint8, "w+", shape=2**32 + 8)
    data[-10:] = np.frombuffer(b"ab cd efgh", np.uint8)
    starts, lengths = np.array([2**32 - 2, 1], np.uint32), np.array([2, 2], np.uint16)
    text = internals.KeptText(data, np.array([[2**32 - 2, 2**32 + 8]]), starts, lengths)
    contents = internals.get_contents(fc.Corpus.from_tokens([["ab", "cd"]]))
    corpus = internals.make_corpus(replace(contents, text=text))
    for same in (corpus, pickle.loads(pickle.dumps(corpus[[0]]))):
        assert [same.text(0, 0, 1), same.text(0, -1), same.text(0, 1, 1)] == ["ab", "cd", ""]


def test_a_view_with_tags_and_in_lower_case():
    corpus = build([SECRET, PUBLIC])
    assert corpus.layers == ("word", "lemma", "upos", "deprel")
    tagged = corpus.view("word", tag="upos", lowercase=True)
    assert (list(tagged), tagged.vocabulary.tags) == ([["top/N"], ["tea/N"]], ("N", "N"))
    assert tagged.layers[:2] == ("word", "tag")
    assert list(tagged.view("lemma", tag="tag")) == [["x/N"], ["tea/N"]]
    assert tagged.view("word").vocabulary.tags is None


def test_the_layers_of_any_tagged_corpus():
    corpus = fc.Corpus.from_tokens([[("밤", "NNG"), ("밤", "NNP"), None, "and/or"]])
    assert corpus.view("word")[0] == ["밤", "밤", None, "and/or"]
    assert corpus.view("word").vocabulary.counts.tolist() == [2, 1]
    assert corpus.view("tag")[0] == ["NNG", "NNP", None, None]
    assert corpus.view("word", tag="tag").vocabulary == corpus.vocabulary


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda c: c.text(0), ValueError, "keep_text=True"),
        (lambda c: c.view("lemma"), ValueError, "its layers are 'word'.*layers=True"),
        (lambda c: c.view("word", tag="tag"), ValueError, "no layer 'tag'"),
        (lambda c: internals.get_heads(c), ValueError, "no dependencies"),
        (lambda _: build([PUBLIC]).text(1), IndexError, "outside"),
        (lambda _: build([PUBLIC]).text(0, "a"), TypeError, "start must be"),
    ],
)
def test_errors(call, error, message):
    with pytest.raises(error, match=message):
        call(fc.Corpus.from_texts(["a"]))

import pytest

import fastcolloc as fc
from fastcolloc.corpus import get_heads

spacy = pytest.importorskip("spacy")
NLP = spacy.blank("en")
PARSED = spacy.tokens.Doc(
    NLP.vocab,
    words=["“", "Cafés", "\n", "sell", "tea", "!", "”"],
    spaces=[False, False, False, True, False, False, False],
    lemmas=["“", "café", "\n", "sell", "", "!", "”"],
    pos=["PUNCT", "NOUN", "SPACE", "VERB", "NOUN", "PUNCT", "PUNCT"],
    heads=[3, 3, 1, 3, 3, 3, 3],
    deps=["punct", "nsubj", "dep", "ROOT", "dobj", "punct", "punct"],
)


def test_a_parsed_document():
    corpus = fc.Corpus.from_spacy([PARSED, NLP(""), PARSED[1:2]])
    assert list(corpus) == [[None, "Cafés/NOUN", "sell/VERB", "tea/NOUN", None], [], ["Cafés/NOUN"]]
    assert corpus.layers == ("word", "tag", "form", "lemma", "upos", "deprel")
    assert [corpus.text(0), corpus.text(0, 1, 3), corpus.text(0, 3)] == [
        PARSED.text,
        "Cafés\nsell",
        "tea!”",
    ]
    assert get_heads(corpus)[:5].tolist() == [0, 1, 0, -1, 0]
    assert corpus.view("deprel")[0] == [None, "nsubj", "ROOT", "dobj", None]


def test_options():
    lemmas = fc.Corpus.from_spacy([PARSED], token="lemma", tag=None, punctuation="drop")
    assert lemmas[0] == ["café", "sell", "tea"]
    assert get_heads(lemmas).tolist() == [1, 0, -1]
    assert len(fc.Corpus.from_spacy([PARSED], punctuation="keep")[0]) == 6


def test_a_pipeline_that_only_tokenizes():
    corpus = fc.Corpus.from_spacy(NLP.pipe(["Don't,  go!", "! go"]))
    assert list(corpus) == [["Do", "n't", None, "go", None], [None, "go"]]
    assert (corpus.layers, len(fc.Corpus.from_spacy([]))) == (("word", "form"), 0)
    with pytest.raises(ValueError, match="no lemmas"):
        fc.Corpus.from_spacy([NLP("a")], token="lemma")


@pytest.mark.parametrize("docs", [PARSED, ["text"], "text"])
def test_only_documents_are_taken(docs):
    with pytest.raises(TypeError, match=r"nlp\.pipe"):
        fc.Corpus.from_spacy(docs)

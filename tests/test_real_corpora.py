"""Figures that are known for the corpora in FASTCOLLOC_DATA."""

import gzip
import lzma
import re
from collections import Counter
from itertools import islice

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


def test_the_collocates_of_money_are_no_function_words(english):
    ranking = fc.collocates(english, "money", top=4)
    assert [row.words[0] for row in ranking] == ["sum", "spent", "pay", "spend"]


def test_the_first_phrases_of_the_books_are_idioms_and_names(english):
    first = {" ".join(row.words) for row in fc.phrases(english, top=50)}
    assert {"sotto voce", "backwards and forwards", "ups and downs", "sooner or later"} <= first


@pytest.mark.parametrize("name", ["en_ewt", "ko_gsd", "zh_gsdsimp"])
def test_a_treebanks_text_is_rebuilt_as_its_comments_give_it(data, name):
    path = data / "formats" / f"{name}-ud-dev.conllu.gz"
    corpus = fc.read(path, keep_text=True, layers=True, meta=True)
    content = gzip.decompress(path.read_bytes()).decode()
    texts = [corpus.text(i) for i in range(len(corpus))]
    assert texts == re.findall(r"^# text = (.*)", content, re.M)
    assert corpus.meta["sent_id"].tolist() == re.findall(r"^# sent_id = (.*)", content, re.M)


def test_what_one_takes(data):
    treebank = fc.read(data / "formats" / "en_ewt-ud-dev.conllu.gz", token="lemma", layers=True)
    first = fc.sketch(treebank, "take")[0]
    assert (first.relation, first.forms, first.count) == ("obj", ("care",), 8)


def test_the_speeches_are_saved_and_selected_by_year(data, tmp_path):
    path = tmp_path / "speeches.fc"
    fc.read(data / "speeches.jsonl.xz", column="text", meta=True, keep_text=True, out=path)
    speeches = fc.load(path)
    recent = speeches[speeches.meta["year"] > 2000]
    assert set(recent.meta["president"]) == {"GWBush"}
    assert "al Qaeda" in [row.text for row in fc.phrases(recent, top=30)]


def test_korean_compounds_and_lines_are_printed_as_written(data):
    pytest.importorskip("kiwipiepy")
    with lzma.open(data / "korean.txt.xz", "rt", encoding="utf-8", newline="\n") as lines:
        reviews = [line.strip() for line in islice(lines, 5000)]
    corpus = fc.Corpus.from_texts(reviews, tokenizer="kiwi", keep_text=True)
    compounds = fc.phrases(corpus, min_count=3, pattern='[tag="NN[GP]"]+')
    assert {True, False} == {" " in row.text for row in compounds}
    for row in compounds:
        spellings = Counter(map(str, fc.concordance(corpus, list(row.words)).to_pandas()["node"]))
        assert spellings[row.text] == max(spellings.values())
    for line in fc.concordance(corpus, "배우")[:200]:
        assert " ".join(str(line).split()) in " ".join(reviews[line.document].split())

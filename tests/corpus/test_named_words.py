"""Words and phrases that the user types are found as the corpus spells them."""

import pickle
import unicodedata
import warnings

import pytest

import fastcolloc as fc
from fastcolloc.cli import main
from fastcolloc.corpus import parse_stop_list

TEXTS = [
    "We’ll see Mr. Grey in the U.S. soon.",
    "Mr Grey took the ﬁnancial news to 한국.",
    "They take the news, and have taken it to 한국.",
]


@pytest.fixture(params=["read", "loaded", "pickled", "part", "dropped"])
def corpus(request, tmp_path):
    corpus = fc.Corpus.from_texts(TEXTS)
    if request.param == "loaded":
        fc.save(corpus, tmp_path / "corpus.fc")
        return fc.load(tmp_path / "corpus.fc")
    if request.param == "pickled":
        return pickle.loads(pickle.dumps(corpus))
    if request.param == "part":
        return corpus[::-1]
    return corpus.drop(["soon"]) if request.param == "dropped" else corpus


@pytest.mark.parametrize(
    ("typed", "word"),
    [
        ("The", "the"),
        ("we’ll", "we'll"),
        ("the\n", "the"),
        ("\ufeffthe\r\n", "the"),
        ("ﬁnancial", "financial"),
        (unicodedata.normalize("NFD", "한국"), "한국"),
    ],
)
def test_every_list_of_words_is_respelt(corpus, typed, word):
    assert set(corpus.vocabulary) - set(corpus.drop([typed]).vocabulary) == {word}
    everything = fc.collocations(corpus, min_count=1)
    for option in ("stopwords", "include", "exclude"):
        found = fc.collocations(corpus, min_count=1, **{option: [typed]})
        assert list(found) == list(fc.collocations(corpus, min_count=1, **{option: [word]}))
        assert 0 < len(found) < len(everything)
    assert fc.coherence([[typed, "news"]], corpus) == fc.coherence([[word, "news"]], corpus)
    assert fc.association(corpus, [typed, "news"]) == fc.association(corpus, [word, "news"])


def test_two_spellings_of_one_word_are_no_pair(corpus):
    with pytest.raises(ValueError, match="holds 'the' twice"):
        fc.coherence([["The", "the"]], corpus)
    with pytest.raises(ValueError, match="are one word"):
        fc.association(corpus, ["The", "the"])
    both = fc.coherence([["The", "news"], ["the", "news"]], corpus)
    assert both[0] == both[1]


@pytest.mark.parametrize(
    ("node", "n_lines"),
    [("U.S.", 1), ("Mr. Grey", 1), ("Mr Grey", 1), ("“the news,”", 1), ("news, and", 1)],
)
def test_a_node_is_split_as_the_text_was(corpus, node, n_lines):
    assert len(fc.concordance(corpus, node)) == n_lines
    assert fc.collocates(corpus, node, min_count=1).node_count == n_lines


def test_a_word_that_is_there_as_typed_is_that_word():
    corpus = fc.Corpus.from_texts(["The end of the Road"], lowercase=False)
    assert corpus.drop(["The"])[0] == [None, "end", "of", "the", "Road"]
    with pytest.warns(UserWarning, match="none of these words"):
        assert corpus.drop(["END"]).n_tokens == 5


def test_tokens_without_capitals_are_looked_up_in_lower_case():
    corpus = fc.Corpus.from_tokens([[("the", "DT"), ("end", "NN"), ("end", "VB")]])
    assert list(corpus.drop(["The", "End/VB"]).vocabulary) == ["end/NN"]


def test_a_users_tokenizer_splits_nodes_until_the_corpus_is_saved(tmp_path):
    corpus = fc.Corpus.from_texts(["a_b_c"], tokenizer=lambda text: text.split("_"))
    assert len(fc.concordance(corpus, "a_b")) == 1
    fc.save(corpus, tmp_path / "corpus.fc")
    for copy in fc.load(tmp_path / "corpus.fc"), pickle.loads(pickle.dumps(corpus)):
        assert len(fc.concordance(copy, "a b")) == 1
        with pytest.raises(ValueError, match="a_b"):
            fc.concordance(copy, "a_b")


def test_characters_are_named_without_spaces():
    corpus = fc.Corpus.from_texts(["我喜欢喝绿茶，他也喜欢。"], tokenizer="characters")
    assert len(fc.concordance(corpus, "喜欢")) == 2
    assert len(fc.concordance(corpus, "茶，他")) == 1


def test_korean_is_named_as_it_is_typed(tmp_path):
    pytest.importorskip("kiwipiepy")
    corpus = fc.Corpus.from_texts(["미세먼지를 막을 수 있다", "갈 수 있다"], tokenizer="kiwi")
    fc.save(corpus, tmp_path / "corpus.fc")
    assert "미세먼지" not in corpus.vocabulary.forms
    for copy in corpus, fc.load(tmp_path / "corpus.fc"):
        assert len(fc.concordance(copy, "미세먼지")) == 1
        for typed in "ㄹ", "ㄹ/ETM":
            assert set(copy.vocabulary) - set(copy.drop([typed]).vocabulary) == {"\u11af/ETM"}


def test_a_list_that_is_no_phrase_shows_the_pattern_for_alternatives(corpus):
    with pytest.warns(UserWarning, match="a list of words is a phrase") as caught:
        assert not len(fc.concordance(corpus, ["take", "took", "taken"]))
    advice = str(caught[0].message).split("the node is ")[1]
    assert len(fc.concordance(corpus, eval(advice))) == 3
    with warnings.catch_warnings(action="error"):
        assert len(fc.concordance(corpus, ["the", "news"])) == 1


STOP_LISTS = [
    "the\nof\n",
    "\ufeffThe\r\nOf\r\n",
    "the, of",
    "# the news of Grey\nthe\nof  # and so on\n",
    " | An English list, with news\nthe | article\nof    | see Grey\n",
    '"the","of"\n',
    '"the"\n"of"\n',
    '[\n  "the",\n  "of"\n]\n',
]


@pytest.mark.parametrize("text", STOP_LISTS)
def test_a_stop_list_gives_its_words_and_not_its_comments(text, tmp_path, capsys):
    texts = ["the news of Grey and an article, so see English"]
    corpus = fc.Corpus.from_texts(texts)
    wanted = fc.collocations(corpus, min_count=1, stopwords=["the", "of"])
    (tmp_path / "stop.txt").write_bytes(text.encode())
    with open(tmp_path / "stop.txt", encoding="utf-8") as file:
        assert list(fc.collocations(corpus, min_count=1, stopwords=file)) == list(wanted)
    (tmp_path / "text.txt").write_text(texts[0])
    paths = {name: str(tmp_path / name) for name in ("text.txt", "stop.txt", "out.csv")}
    options = ["--min-count", "1", "--stopwords", paths["stop.txt"], "-o", paths["out.csv"]]
    assert not main(["collocations", paths["text.txt"], *options])
    wanted.to_csv(tmp_path / "wanted.csv")
    assert (tmp_path / "out.csv").read_bytes() == (tmp_path / "wanted.csv").read_bytes()


@pytest.mark.parametrize("word", ["#good", "#", "|", ",", "1,000", "''", "'n'", '"', "c#"])
def test_marks_in_a_stop_list_are_words(word):
    assert word in parse_stop_list(f"the\n{word}\nof\n")


def test_vectors_find_a_word_as_typed(corpus):
    vectors = fc.embed(fc.count_pairs(corpus), dim=2)
    assert vectors.most_similar("The") == vectors.most_similar("the")
    assert vectors.similarity("The", "We’ll") == vectors.similarity("the", "we'll")

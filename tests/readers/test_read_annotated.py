"""CoNLL-U and vertical files."""

import gzip
from xml.etree import ElementTree

import pytest

import fastcolloc as fc


def conllu(*lines):
    """Lines of ID, FORM, LEMMA, UPOS and XPOS, filled up to ten fields."""
    return "".join(
        (line.replace("|", "\t") + "\t_" * 5 if "|" in line else line) + "\n" for line in lines
    )


TREEBANK = conllu(
    "# text = Cats don't.",
    "1|Cats|cat|NOUN|NNS",
    "2-3|don't|_|_|_",
    "2|do|do|AUX|VBP",
    "3|n't|not|PART|RB",
    "3.1|sing|sing|VERB|VB",
    "4|.|.|PUNCT|.",
    "",
    "1|#|#|SYM|_",
    "2|10 000|_|NUM|CD",
)
VERTICAL = (
    '<?xml ?>\n<text id="a > b">\n<s n="1">\nCats\tNNS\tcat\n<g/>\n,\t,\t,\n<\tSYM\t<\n'
    "<hi>\nA&amp;M\tNP\tA&amp;M\n</hi>\n</s>\n<s>\nR&D\tNN\tR&D\n</s>\nloose\tJJ\tloose\n</text>\n"
)


@pytest.fixture
def read(tmp_path):
    def read(name, content, **options):
        (tmp_path / name).write_bytes(content.encode())
        return list(fc.read(tmp_path / name, **options))

    return read


@pytest.mark.parametrize(
    ("options", "documents"),
    [
        ({}, [["Cats/NOUN", "do/AUX", "n't/PART", None], ["#/SYM", "10 000/NUM"]]),
        (
            {"token": "lemma", "tag": "xpos", "punctuation": "drop"},
            [["cat/NNS", "do/VBP", "not/RB"], ["#", "10 000/CD"]],
        ),
        (
            {"tag": None, "lowercase": True, "punctuation": "keep"},
            [["cats", "do", "n't", "."], ["#", "10 000"]],
        ),
    ],
)
def test_conllu(read, options, documents):
    assert read("a.conllu", TREEBANK, **options) == documents
    resaved = "\ufeff" + TREEBANK.replace("\n\n", "\n").replace("\n", " \r\n").rstrip()
    assert read("a.txt", resaved, format="conllu", **options) == documents


def test_vertical(read):
    tagged = [["Cats/NNS", None, "A&M/NP"], ["R&D/NN"], ["loose/JJ"]]
    assert read("a.vrt", VERTICAL) == tagged
    assert read("a.vrt", VERTICAL, token=3, tag=None, punctuation="keep", lowercase=True) == [
        ["cat", ",", "<", "a&m"],
        ["r&d"],
        ["loose"],
    ]
    assert read("a.vert", "a\nb\n\nc") == [["a", "b"], ["c"]]
    assert read("a.vrt", '<s\xa0n="1">\na\tDT\n</s\u3000>') == [["a/DT"]]


@pytest.mark.parametrize(
    ("name", "content", "options", "message"),
    [
        ("a.conllu", TREEBANK.replace("\t", " "), {}, "a.conllu, line 2: .* 10 fields"),
        ("a.conllu", conllu("one|a|a|X|X"), {}, "line 1: an ID"),
        ("a.conllu", conllu("1|a|_|X|X"), {"token": "lemma"}, "no lemmas"),
        ("a.conllu", TREEBANK, {"tag": 4}, "go by name"),
        ("a.vrt", VERTICAL, {"tag": 5}, "a.vrt, line 4: .* no column 5"),
        ("a.vrt", VERTICAL.replace("\t", " "), {}, "line 4: .* found spaces"),
    ],
)
def test_bad_files(read, name, content, options, message):
    with pytest.raises(ValueError, match=message):
        read(name, content, **options)


@pytest.mark.parametrize("name", ["en_ewt-ud-dev.conllu.gz", "ko_gsd-ud-dev.conllu.gz"])
def test_real_treebanks_spell_their_own_text(data, name):
    path = data / "formats" / name
    lines = gzip.decompress(path.read_bytes()).decode().split("\n")
    texts = [line.removeprefix("# text = ") for line in lines if line.startswith("# text = ")]
    corpus = fc.read(path, tag=None, punctuation="keep")
    assert ["".join(words) for words in corpus] == ["".join(text.split()) for text in texts]


def test_real_vertical_file_agrees_with_an_xml_parser(data):
    path = data / "formats" / "en_gum_news.vrt.gz"
    root = ElementTree.fromstring(b"<all>" + gzip.decompress(path.read_bytes()) + b"</all>")
    sentences = [
        [line.split("\t") for line in "".join(sentence.itertext()).split("\n") if line]
        for sentence in root.iter("s")
    ]
    expected = [[f"{fields[2]}/{fields[4]}" for fields in sentence] for sentence in sentences]
    assert list(fc.read(path, token="lemma", tag=5, punctuation="keep")) == expected

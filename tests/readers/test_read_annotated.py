"""CoNLL-U and vertical files."""

import gzip
from xml.etree import ElementTree

import pytest
from support import tiny_blocks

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
        documents = list(fc.read(tmp_path / name, **options))
        with tiny_blocks(1):
            assert list(fc.read(tmp_path / name, workers=3, **options)) == documents
        return documents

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
    # The second part of "per cent" has _ for its lemma, so the form stands in.
    expected = [
        [f"{form if lemma == '_' else lemma}/{tag}" for form, _, lemma, _, tag, *_ in sentence]
        for sentence in sentences
    ]
    assert list(fc.read(path, token="lemma", tag=5, punctuation="keep")) == expected


def test_the_form_stands_in_for_an_unknown_lemma(read):
    content = (
        "Zork\tNP\t<unknown>\nZim\tNP\t&lt;unknown&gt;\nZap\tNP\t_\nZip\tNP\t--\n§\tSYM\t<unknown>"
    )
    assert read("a.vrt", content, token="lemma", tag=None) == [["Zork", "Zim", "Zap", "Zip", None]]
    assert read("a.vrt", "Zork\tNP\t<unknown>", token=3) == [["Zork/NP"]]


def test_punctuation_is_judged_by_the_form(read):
    lempos = "Cats\tNNS\tcat-n\n,\t,\t,-x\n&amp;\tCC\tand-c\n"
    assert read("a.vrt", lempos, token="lemma") == read("a.vrt", lempos, token=3)
    assert read("a.vrt", lempos, token="lemma") == [["cat-n/NNS", None]]
    assert read("a.vrt", lempos, token=3, tag=None, punctuation="keep") == [
        ["cat-n", ",-x", "and-c"]
    ]
    assert read("a.vrt", "1\tCats\n2\t,\n", token=2, tag=None) == [["Cats", None]]
    conll_x = conllu("1|a|a|N|N", "2|,|,|,|,", "3|b|b|N|N", "4|.|punc|Punc|Punc", "5|%|%|SYM|NN")
    assert read("a.conllx", conll_x, token="lemma") == [["a/N", None, "b/N", None, "%/SYM"]]


PLUS = "# global.columns = ID FORM UPOS LEMMA PARSEME:MWE\n"
PLUS += "1\tCats\tNOUN\tcat\t*\n2\t.\tPUNCT\t.\t*\n\n"
DECLARED = "<!-- #vrt positional-attributes: ref word lemma pos lex/ -->\n"
DECLARED += "1\tCats\tcat\tN\t|\n2\t.\tdot\tP\t|\n\n"


@pytest.mark.parametrize("name", ["a.conllup", "a.cupt", "a.conllu"])
def test_columns_that_conllu_plus_declares(read, name):
    assert read(name, PLUS * 2, token="lemma") == [["cat/NOUN", None]] * 2
    assert read(name, "# global.columns = FORM NE\nA\tO\n,\tO\n\nB\tO") == [["A", None], ["B"]]


def test_columns_that_a_vertical_file_declares(read):
    assert read("a.vrt", DECLARED * 2) == [["Cats/N", None]] * 2
    assert read("a.vrt", DECLARED, token="lemma", tag=1) == [["cat/1", None]]
    assert read("a.vrt", "<!-- #vrt positional-attributes: word lemma -->\nA\ta") == [["A"]]


def test_comments_and_tokens_that_look_like_markup(read):
    content = (
        "<!-- a\nb\tN\n\n<s>\n-->\nc\tN\n<!\tSYM\t<!\n<?\tSYM\t<unknown>\n<!--\tSYM\n<!--\td -->"
    )
    assert read("a.vrt", content, tag=None, punctuation="keep") == [["c", "<!", "<?", "<!--"]]


def test_the_advice_for_conll_2003_works(read):
    content = (
        "-DOCSTART- -X- -X- O\n\nEU NNP B-NP B-ORG\nacts  VBZ B-VP O\n. . O O\n\nIt PRP B-NP O\n"
    )
    with pytest.raises(ValueError, match=r"line 1: .* format='vertical' and separator=' '$"):
        read("a.conll", content)
    with pytest.raises(ValueError, match=r"line 3: .* separator=' '$"):
        read("a.conll", content, format="vertical")
    expected = [["EU/NNP", "acts/VBZ", None], ["It/PRP"]]
    assert read("a.conll", content, format="vertical", separator=" ") == expected


def test_the_advice_for_undeclared_columns_works(read):
    content = conllu("# text = a", "1|a|a|X|X|*")
    with pytest.raises(ValueError, match=r"line 2: .*found 11.* # global.columns = ID FORM"):
        read("a.cupt", content)
    assert read("a.cupt", f"# global.columns = ID FORM LEMMA UPOS {'? ' * 7}\n{content}") == [
        ["a/X"]
    ]


@pytest.mark.parametrize(
    ("name", "content", "options", "message"),
    [
        ("a.conllup", PLUS, {"tag": "xpos"}, "line 1: it has no column XPOS.* tag=None"),
        ("a.conllup", PLUS.replace("FORM", "X"), {}, "line 1: it has no column FORM"),
        ("a.conllup", PLUS.replace("LEMMA", "X"), {"token": "lemma"}, "no lemmas"),
        ("a.conllup", PLUS + PLUS.replace("UPOS", "X"), {}, "line 5: it declares other columns"),
        ("a.vrt", DECLARED.replace("lemma", "x"), {"token": "lemma"}, "line 1: .* named for token"),
        ("a.vrt", DECLARED + DECLARED.replace("ref ", ""), {}, "line 5: it declares other"),
        ("a.vrt", "a\n<!-- b\nc\n", {}, "line 2: a comment .* never closed"),
    ],
)
def test_bad_declarations_and_comments(read, name, content, options, message):
    with pytest.raises(ValueError, match=message):
        read(name, content, **options)

"""CSV, TSV, JSON Lines and Parquet, and columns in memory."""

import csv
import gzip
import io
import json
import unicodedata

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import block_sizes, tiny_blocks

import fastcolloc as fc

pd = pytest.importorskip("pandas")
pa = pytest.importorskip("pyarrow")
pq = pytest.importorskip("pyarrow.parquet")

TEXTS = ["New\nYork, yes", None, "물 한 잔"]
DOCUMENTS = [["new", "york", None, "yes"], [], ["물", "한", "잔"]]
TOKENS = [["New York", "it's", ","], None, ["물"]]
TOKEN_DOCUMENTS = [TOKENS[0], [], TOKENS[2]]
CSV = 'id,Review Text,stars\n1,"New\nYork, yes",5\n2,,3\n3,물 한 잔,1\n'


@pytest.fixture
def read(tmp_path):
    def read(content, name="a.csv", column="review text", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return list(fc.read(tmp_path / name, column=column, **options))

    return read


def with_separator(separator):
    return CSV.replace(",", separator).replace(f"York{separator}", "York,")


@pytest.mark.parametrize(
    "content",
    [
        CSV,
        "\ufeff" + CSV.replace("\n", "\r\n"),
        CSV.replace("\n", "\r").rstrip(),
        with_separator(";"),
        with_separator("\t"),
        with_separator(", "),
        "sep=;\n" + with_separator(";"),
        "Reviews, by date\nExported,today\n\n" + CSV,
        "Review text,,\n,,\n" + CSV,
        "\n" * 100 + CSV.replace("2,,3\n", "\n,,\n2,,3\n  \n") + ",,\n\n",
        CSV.replace("Review Text", " REVIEW\xa0 text "),
        CSV.replace("Review Text", '"Review\nText"'),
        CSV.replace("Review Text", "review_text"),
        CSV.replace("3,물", "id,Review Text,stars\n3,물"),
        CSV.replace(",5", ",5,,").replace(",1\n", "\n"),
        'Review Text\n"New\nYork, yes"\n""\n물 한 잔\n',
        'Review Text\nNew York, yes\n""\n\n물 한 잔\n',
    ],
)
def test_ways_to_save_a_table(read, content):
    assert read(content) == DOCUMENTS


def test_names_and_encodings(read):
    assert read(gzip.compress(CSV.encode()), "A.CSV.GZ") == DOCUMENTS
    assert read(CSV, "a.dat", format="csv") == DOCUMENTS
    assert read(with_separator("\t").encode("utf-16"), "a.txt", encoding="utf-16") == DOCUMENTS
    assert read(with_separator("|"), separator="|") == DOCUMENTS
    assert read(unicodedata.normalize("NFD", "번호,본문\n1,물"), column="본문") == [["물"]]
    assert read("Text,text\na,b", column="text") == [["b"]]


def test_no_header_no_quoting_no_rows_and_a_long_cell(read):
    assert read("5\ta, b\n1\tc\n", "a.tsv", column=2) == [["a", None, "b"], ["c"]]
    unquoted = 'id\ttext\n1\t"Up" is\n2\t"good\n'
    assert read(unquoted, "a.tsv", "text", quoted=False, punctuation="drop") == [
        ["up", "is"],
        ["good"],
    ]
    assert read("") == read("id,review text\n") == read("\n", "a.jsonl") == []
    assert read("id,review text\n1," + "a " * 600_000) == [["a"] * 600_000]


@pytest.mark.parametrize(
    ("content", "column", "message"),
    [
        (CSV, None, "a.csv: name .* column=; its columns are 'id', 'Review Text', 'stars'"),
        ("Title\n\n" + with_separator(";"), "body", "no column 'body'; .* 'id', 'Review Text'"),
        ("id,mood\n1,bad\n2,bad\n3,good\n4,bad", "good", "no column 'good'"),
        ("Text,TEXT\na,b", "text", "line 1: .* could be 'Text' .* and 'TEXT'"),
        (CSV + "4,salt, pepper,2\n", "review text", "line 6: the row has 4 cells"),
        (CSV + "4,bare\nbreak,2\n", "review text", "line 7: the row has 2 cells"),
        ("id,text\n1,bare\nbreak\n", "text", "line 3: the row has 1 cell,"),
        (CSV + '\n4,"open,2\n5,more,1\n', "review text", "line 7: a quote .* quoted=False"),
        ("id,text\n1,['a']\n2,b\n", "text", "line 3: .* no token list"),
        ("a,b\n", 3, "no column 3"),
    ],
)
def test_bad_tables(read, content, column, message):
    with pytest.raises(ValueError, match=message):
        read(content, column=column)


@given(st.lists(st.text('ab물 ,;\t"\n', max_size=12)), st.sampled_from(",;\t"), block_sizes)
def test_what_the_csv_and_json_modules_write_is_read_back(texts, separator, size):
    table = io.StringIO()
    csv.writer(table, delimiter=separator).writerows([("id", "text"), *enumerate(texts)])
    records = "".join(json.dumps({"text": text}) + "\n" for text in texts)
    for format, content in [("csv", table.getvalue()), ("jsonl", records)]:
        with tiny_blocks(size):
            stream = io.BytesIO(content.encode())
            corpus = fc.read(stream, format=format, column="text", tokenizer="whitespace")
        assert list(corpus) == [text.split() for text in texts]


def test_json_lines(read):
    lines = [
        '{"id": 0}',
        '{"Review Text": "a\u2028b\tc"}',
        "  ",
        '{"review text": NaN}',
        '{"review_text": 10, "id": 1}',
        '{"Review Text": null}',
    ]
    assert read("\ufeff" + "\r\n".join(lines), "a.NDJSON") == [[], ["a", "b", "c"], [], ["10"], []]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"a": 1}\n{"b": 2}', "no column 'text'; its columns are 'a', 'b'"),
        ('{"text": "a"}\n\n{"text": "b', "line 3: it is not JSON"),
        ('{"text": "a"} {"text": "b"}', "line 1: it is not JSON"),
        (' {"text": "a"} \n{"text": "b"},', "line 2: it is not JSON"),
        ('{"text": "a"}\n[{"text": "a"}]', "line 2: found .* one whole"),
        ('{"text": "a"}\n{"text": ["b"]}', "line 2: .* but texts above"),
        ('{"text": ["b"]}\n{"text": "a"}', "line 2: .* but token lists above"),
        ('{"text": [1, 2]}', "line 1: .* no text or token list"),
        ('{"text": {"en": "a"}}', "line 1: .* no text or token list"),
        pytest.param('{"a":' + "[" * 100_000, "line 1: it is not JSON", id="deep"),
    ],
)
def test_bad_json_lines(read, content, message):
    with pytest.raises(ValueError, match=message):
        read(content, "a.jsonl", "text")


WRITERS = {
    "a.csv": lambda frame, path: frame.to_csv(path),
    "a.jsonl": lambda frame, path: frame.to_json(path, orient="records", lines=True),
    "a.parquet": lambda frame, path: frame.to_parquet(path),
}


@pytest.mark.parametrize("name", WRITERS)
@pytest.mark.parametrize(
    ("cells", "documents"),
    [
        (TEXTS, DOCUMENTS),
        (TOKENS, TOKEN_DOCUMENTS),
        ([None, np.array(["a", "b"], object)], [[], ["a", "b"]]),
        ([[], [("밤", "NNG")]], [[], ["밤/NNG"]]),
        ([None, None], [[], []]),
    ],
)
def test_what_pandas_writes(tmp_path, name, cells, documents):
    WRITERS[name](pd.DataFrame({"n": range(len(cells)), "My.Text": cells}), tmp_path / name)
    corpus = fc.read(tmp_path / name, column="my.text")
    assert list(corpus) == documents
    assert list(corpus.sources) == [str(tmp_path / name)] * len(cells)


def test_bad_parquet(read):
    stream = io.BytesIO()
    pq.write_table(pa.table({"id": [1], "text": ["a"]}), stream)
    for content, column, message in [
        (stream.getvalue(), "body", "its columns are 'id', 'text'"),
        (stream.getvalue(), "id", "row 1 of the column 'id' holds 1"),
        (stream.getvalue()[:-20], "text", "a.parquet: it is damaged"),
    ]:
        with pytest.raises(ValueError, match=message):
            read(content, "a.parquet", column)


COLUMNS = {
    "list": lambda cells: [float("nan") if cell is None else cell for cell in cells],
    "numpy": lambda cells: np.array(cells, object),
    "pandas": lambda cells: pd.Series(cells, index=[7, 0, 3]),
    "pandas on arrow": lambda cells: pd.Series(pd.arrays.ArrowExtensionArray(pa.array(cells))),
    "arrow": pa.array,
    "arrow in chunks": lambda cells: pa.chunked_array([cells[:2], cells[2:]]),
    "polars": lambda cells: pytest.importorskip("polars").Series(cells),
}


@pytest.mark.parametrize("kind", COLUMNS)
def test_columns_in_memory_keep_their_rows(kind):
    assert list(fc.Corpus.from_texts(COLUMNS[kind](TEXTS))) == DOCUMENTS
    assert fc.Corpus.from_texts(COLUMNS[kind](TEXTS), tokenizer=str.split)[1] == []
    assert list(fc.Corpus.from_tokens(COLUMNS[kind](TOKENS))) == TOKEN_DOCUMENTS


def test_arrays_of_strings_and_categories():
    assert list(fc.Corpus.from_texts(np.array(["a b", ""]))) == [["a", "b"], []]
    assert list(fc.Corpus.from_tokens(np.array([["a", "b"]]))) == [["a", "b"]]
    assert list(fc.Corpus.from_texts(pd.Series(TEXTS, dtype="category"))) == DOCUMENTS


@pytest.mark.parametrize("table", [pd.DataFrame, pa.table])
@pytest.mark.parametrize("make", [fc.Corpus.from_texts, fc.Corpus.from_tokens])
def test_a_whole_table_is_refused(table, make):
    with pytest.raises(TypeError, match=r"one column.*'body'"):
        make(table({"body": ["a b"]}))

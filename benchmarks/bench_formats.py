"""Tables to ranked bigrams, and a treebank to a corpus."""

import csv
import gzip
import json
import os
from pathlib import Path

import duckdb
import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

import fastcolloc as fc

MIN_COUNT = 5
TREEBANK_BYTES = 107_000_000
CONLLU_COLUMNS = ("id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc")


def write_csv(path, texts):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("id", "text"), *enumerate(texts)])


def write_jsonl(path, texts):
    records = ({"id": number, "text": text} for number, text in enumerate(texts))
    with path.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def write_parquet(path, texts):
    # DuckDB gives each thread a row group, so it needs several. This is the size that it writes.
    pq.write_table(pa.table({"id": range(len(texts)), "text": texts}), path, row_group_size=122_880)


# How each is written, and how DuckDB reads it when it is told all that it would have to detect.
TABLES = {
    "csv": (
        write_csv,
        """read_csv(?, columns={'id': 'BIGINT', 'text': 'VARCHAR'}, header=true, delim=',',
                    quote='"', escape='"', auto_detect=false)""",
    ),
    "jsonl": (write_jsonl, "read_json(?, columns={'text': 'VARCHAR'}, format='newline_delimited')"),
    "parquet": (write_parquet, "read_parquet(?)"),
}


def count_bigrams_with_duckdb(scan, path):
    query = f"""
        WITH documents AS (SELECT string_split(text, ' ') AS w FROM {scan}),
             pairs AS (SELECT unnest(w[:-2]) AS a, unnest(w[2:]) AS b FROM documents)
        SELECT a, b, count(*) AS f FROM pairs GROUP BY ALL HAVING f >= {MIN_COUNT}"""
    with duckdb.connect() as connection:
        return connection.execute(query, [str(path)]).to_arrow_table()


def have_same_counts(ranking, table):
    a, b, counts = table.to_pydict().values()
    theirs = dict(zip(zip(a, b, strict=True), counts, strict=True))
    return {row.words: row.count for row in ranking} == theirs


@pytest.mark.parametrize("format", TABLES)
def test_table_to_ranking(race, text_file, tmp_path, format):
    write, scan = TABLES[format]
    path = tmp_path / f"table.{format}"
    write(path, text_file.read_text("utf-8").splitlines())

    def rank_bigrams():
        corpus = fc.read(path, column="text", tokenizer="whitespace")
        return fc.collocations(corpus, min_count=MIN_COUNT)

    race.ours(f"{format} file to ranked bigrams", rank_bigrams)
    peer = lambda: count_bigrams_with_duckdb(scan, path)  # noqa: E731
    race.peer("DuckDB, counts only", peer, have_same_counts, need=3, aim=5)


def parse_conllu_with_polars(path):
    lines = pl.scan_csv(
        path,
        has_header=False,
        separator="\t",
        quote_char=None,
        comment_prefix="#",
        schema=dict.fromkeys(CONLLU_COLUMNS, pl.String),
    )
    return lines.select("id", "form", "upos").collect()


def have_same_words(corpus, lines):
    words = lines.filter(pl.col("id").str.contains(r"^\d+$"))
    spelt = words.select(pl.concat_str("form", "upos", separator="/").str.normalize("NFC"))
    starts = np.flatnonzero(words["id"] == "1")
    return np.array_equal(corpus.offsets[:-1], starts) and spelt.to_series().equals(
        pl.Series(list(corpus.vocabulary)).gather(corpus.ids)
    )


def test_treebank_to_corpus(race, tmp_path):
    if "FASTCOLLOC_DATA" not in os.environ:
        pytest.skip("FASTCOLLOC_DATA is not set")
    sample = Path(os.environ["FASTCOLLOC_DATA"], "formats", "en_ewt-ud-dev.conllu.gz")
    treebank = gzip.decompress(sample.read_bytes())
    path = tmp_path / "treebank.conllu"
    path.write_bytes(treebank * round(TREEBANK_BYTES / len(treebank)))

    work = f"{path.stat().st_size / 1e6:.0f} MB of CoNLL-U to a corpus"
    race.ours(work, lambda: fc.read(path, punctuation="keep"))
    peer = lambda: parse_conllu_with_polars(path)  # noqa: E731
    race.peer("Polars, parsing three columns", peer, have_same_words, need=0.8, aim=1.5)

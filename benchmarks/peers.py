"""The counting jobs as an expert in each other tool would write them."""

import duckdb
import numpy as np
import polars as pl
import pyarrow as pa
from scipy import sparse


def separated(corpus, n_gaps=1):
    """The ids with -1 between documents: the form that suits array and table tools best."""
    return np.insert(corpus.ids, np.repeat(corpus.offsets[1:], n_gaps), -1)


def numpy_bigrams(ids, n_words, min_count):
    keys = ids[:-1].astype(np.int64) * n_words + ids[1:]
    keys, counts = np.unique(keys[(ids[:-1] >= 0) & (ids[1:] >= 0)], return_counts=True)
    keep = counts >= min_count
    return {2: (np.column_stack(np.divmod(keys[keep], n_words)), counts[keep])}


def _shifted(ids, n):
    """Views, not copies: column k holds the ids k places on."""
    return {f"w{k}": ids[k : len(ids) - n + 1 + k] for k in range(n)}


def _rows(columns):
    *words, counts = columns
    return np.column_stack(words), np.asarray(counts)


def duckdb_ngrams(ids, lengths, min_count):
    found = {}
    with duckdb.connect() as connection:
        for n in lengths:
            columns = _shifted(ids, n)
            connection.register("grams", pa.table(columns))
            names = ", ".join(columns)
            query = f"""SELECT {names}, count(*) AS f FROM grams WHERE least({names}) >= 0
                        GROUP BY ALL HAVING f >= {min_count}"""
            found[n] = _rows(connection.sql(query).fetchnumpy().values())
    return found


def polars_ngrams(ids, lengths, min_count):
    found = {}
    for n in lengths:
        columns = _shifted(ids, n)
        grams = pl.LazyFrame(columns).filter(pl.all_horizontal(pl.all() >= 0))
        counts = grams.group_by(*columns).len().filter(pl.col("len") >= min_count).collect()
        found[n] = _rows(column.to_numpy() for column in counts)
    return found


def _forward_pairs(ids, window):
    """`ids` has `window` gaps between documents."""
    for distance in range(1, window + 1):
        inside = (ids[:-distance] >= 0) & (ids[distance:] >= 0)
        yield ids[:-distance][inside], ids[distance:][inside]


def numpy_matrix(ids, n_words, window):
    bits = max(n_words - 1, 1).bit_length()
    pairs = _forward_pairs(ids, window)
    keys = np.concatenate([a.astype(np.int64) << bits | b for a, b in pairs])
    keys.sort()
    firsts = np.flatnonzero(np.append(True, keys[1:] != keys[:-1]))
    counts, keys = np.diff(firsts, append=len(keys)), keys[firsts]
    row_offsets = np.searchsorted(keys, np.arange(n_words + 1) << bits).astype(np.int32)
    columns = (keys & (1 << bits) - 1).astype(np.int32)
    forward = sparse.csr_array((counts, columns, row_offsets), shape=(n_words, n_words))
    return forward + forward.T


def scipy_matrix(ids, n_words, window):
    forward = sum(
        sparse.coo_array((np.ones(len(a), np.int32), (a, b)), shape=(n_words, n_words)).tocsr()
        for a, b in _forward_pairs(ids, window)
    )
    return forward + forward.T


def duckdb_file_bigrams(path, min_count):
    query = f"""
        WITH documents AS (
            SELECT string_split(line, ' ') AS w
            FROM read_csv(?, columns={{'line': 'VARCHAR'}}, header=false, delim='\t', quote='',
                          escape='', auto_detect=false, max_line_size=16000000)
        ), pairs AS (SELECT unnest(w[:-2]) AS a, unnest(w[2:]) AS b FROM documents)
        SELECT a, b, count(*) AS f FROM pairs GROUP BY ALL HAVING f >= {min_count}"""
    with duckdb.connect() as connection:
        return connection.sql(query, params=[str(path)]).to_arrow_table()


def polars_file_bigrams(path, min_count):
    lines = pl.scan_csv(path, has_header=False, separator="\t", quote_char=None, infer_schema=False)
    words = lines.select(a=(pl.first() + " ").str.split(" ")).explode("a")
    pairs = words.with_columns(b=pl.col("a").shift(-1)).filter(pl.col("a") != "", pl.col("b") != "")
    return pairs.group_by("a", "b").len("f").filter(pl.col("f") >= min_count).collect().to_arrow()

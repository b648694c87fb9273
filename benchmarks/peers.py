"""The counting jobs as an expert in each other tool would write them."""

import re
import unicodedata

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


def numpy_pruned_ngrams(ids, n_words, longest, min_count):
    """Extends only the prefixes that reach the minimum count. `ids` must end with a gap."""
    position_bits = len(ids).bit_length()
    frequent = np.append(np.bincount(ids + 1, minlength=n_words + 1)[1:] >= min_count, False)
    ends = np.flatnonzero(frequent[ids])
    ranks, prefixes, found = ids[ends].astype(np.int64), np.arange(n_words)[:, None], {}
    for n in range(2, longest + 1):
        ends += 1
        words = ids[ends]
        keep = frequent[words]
        keys, ends = (ranks * n_words + words)[keep], ends[keep]
        if n == longest:
            keys.sort()
        elif (len(prefixes) * n_words).bit_length() + position_bits < 64:
            # One plain sort of (prefix rank, word, position) is much faster than an argsort.
            keys <<= position_bits
            keys |= ends
            keys.sort()
            ends = keys & (1 << position_bits) - 1
            keys >>= position_bits
        else:
            order = np.argsort(keys)
            keys, ends = keys[order], ends[order]
        firsts = np.flatnonzero(np.append(True, keys[1:] != keys[:-1])[: len(keys)])
        counts = np.diff(firsts, append=len(keys))
        keep = counts >= min_count
        parents, words = np.divmod(keys[firsts[keep]], n_words)
        prefixes = np.column_stack([prefixes[parents], words])
        found[n] = prefixes, counts[keep]
        if n < longest:
            ends = ends[np.repeat(keep, counts)]
            ranks = np.repeat(np.arange(len(prefixes)), counts[keep])
    return found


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


def duckdb_save_bigrams(path, min_count, output):
    """The whole job: count bigrams and words, score by NPMI, sort, and write our columns."""
    query = f"""
        WITH documents AS MATERIALIZED (
            SELECT string_split(line, ' ') AS w
            FROM read_csv(?, columns={{'line': 'VARCHAR'}}, header=false, delim='\t', quote='',
                          escape='', auto_detect=false, max_line_size=16000000)
        ), bigrams AS (
            SELECT a, b, count(*) AS f
            FROM (SELECT unnest(w[:-2]) AS a, unnest(w[2:]) AS b FROM documents)
            GROUP BY ALL HAVING f >= {min_count}
        ), words AS MATERIALIZED (
            SELECT word, count(*) AS f FROM (SELECT unnest(w) AS word FROM documents)
            GROUP BY ALL HAVING f >= {min_count}
        )
        SELECT a || ' ' || b AS words, bigrams.f AS count,
               ln(bigrams.f * total / x.f / y.f) / ln(total / bigrams.f) AS npmi,
               a AS word_1, x.f AS word_count_1, b AS word_2, y.f AS word_count_2, total
        FROM bigrams JOIN words x ON a = x.word JOIN words y ON b = y.word,
             (SELECT sum(len(w))::BIGINT AS total FROM documents)
        ORDER BY npmi DESC, count DESC, a, b"""
    with duckdb.connect() as connection:
        connection.execute(f"COPY ({query}) TO '{output}'", [str(path)])


def polars_save_bigrams(path, min_count, output):
    lines = pl.scan_csv(path, has_header=False, separator="\t", quote_char=None, infer_schema=False)
    tokens = (
        lines.select(word_1=(pl.first() + " ").str.split(" ")).explode("word_1").collect().lazy()
    )
    is_word = pl.col("word_1") != ""
    words = tokens.filter(is_word).group_by("word_1").len("word_count_1").collect()
    total = int(words["word_count_1"].sum())
    words = words.lazy().filter(pl.col("word_count_1") >= min_count)
    share = pl.col("count") / total
    chance = (pl.col("word_count_1") / total) * (pl.col("word_count_2") / total)
    (
        tokens.with_columns(word_2=pl.col("word_1").shift(-1))
        .filter(is_word, pl.col("word_2") != "")
        .group_by("word_1", "word_2")
        .len("count")
        .filter(pl.col("count") >= min_count)
        .join(words, "word_1")
        .join(words.rename({"word_1": "word_2", "word_count_1": "word_count_2"}), "word_2")
        .with_columns(
            words=pl.concat_str("word_1", "word_2", separator=" "),
            npmi=(share / chance).log() / -share.log(),
            total=total,
        )
        .sort("npmi", "count", "word_1", "word_2", descending=[True, True, False, False])
        .collect()
        .write_csv(output)
    )


def regex_tokenizer(alphabet):
    """A function from a line to its words, by the manual's rules for the "words" tokenizer.

    It is told which characters occur, so that it pays for no rule that the text does not need.
    """
    joiners = "\u200c\u200d"
    spellings = {"’": "'", "\u2010": "-", "\u2011": "-", "İ": "i", "\u200b": " "}
    for character in alphabet - set(joiners) - spellings.keys():
        if unicodedata.category(character) == "Cf":
            spellings[character] = ""
        elif character.isalnum() and re.match("[\ufb00-\ufb06\uff01-\uff5e]", character):
            spellings[character] = unicodedata.normalize("NFKC", character)
    changes = [(old, new) for old, new in spellings.items() if old in alphabet]
    marks = "".join(c for c in sorted(alphabet) if unicodedata.category(c).startswith("M"))
    letter = rf"[\w{marks}]"
    links = ["['-]", r"[.,](?<=\d.)(?=\d)"]
    if inner := "".join(sorted(alphabet & set("·״" + joiners))):
        links.append(rf"[{inner}](?<=[^\d_].)(?=[^\d_])")
    find_words = re.compile(rf"\w{letter}*(?:(?:{'|'.join(links)}){letter}+)*").findall

    def tokenize(line):
        if not line.isascii():
            for old, new in changes:
                line = line.replace(old, new)
            line = unicodedata.normalize("NFC", line)
        return find_words(line.lower())

    return tokenize

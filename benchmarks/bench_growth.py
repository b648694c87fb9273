"""Work that must follow the size of its input, and not that of something larger."""

from functools import partial
from itertools import islice

import numpy as np
import pytest
from racing import median_time

import fastcolloc as fc


def test_document_pairs(race, wide_file):
    with wide_file.open(encoding="utf-8-sig") as lines:
        corpus = fc.Corpus.from_tokens(
            list(dict.fromkeys(line.split()))[:40] for line in islice(lines, 50_000)
        )
    race.ours(
        "window='document' on 50,000 lines", lambda: fc.count_pairs(corpus, "document").matrix
    )
    race.peer(
        "the numeric window that gives the same pairs",
        lambda: fc.count_pairs(corpus, 40).matrix,
        lambda ours, theirs: not (ours != theirs).nnz,
        need=1 / 3,
    )


def test_adding_many_tables(race, corpus):
    tables = [fc.count_ngrams([corpus[i]]) for i in range(1000)]
    total = race.ours("the sum of 1,000 small tables", lambda: sum(tables).counts.sum())
    assert total == fc.count_ngrams(corpus[:1000]).counts.sum()
    race.against("the sum of 100", median_time(lambda: len(sum(tables[:100]))), need=1 / 15)


def test_a_small_part_of_a_large_vocabulary(race, wide_file):
    whole = fc.read(wide_file, tokenizer="whitespace")
    size = int(np.searchsorted(whole.offsets, 2000))
    alone = fc.Corpus.from_tokens(list(whole[:size]))
    race.ours("selecting and counting 2,000 tokens", lambda: fc.count_ngrams(whole[:size]))
    race.peer(
        "a corpus of just those", partial(fc.count_ngrams, alone), lambda a, b: dict(a) == dict(b)
    )


@pytest.mark.parametrize("size", [100_000, 1_000_000])
def test_nested_phrases(race, size):
    merger = fc.PhraseMerger([("ha",) * n for n in range(2, 17)])
    corpus = fc.Corpus.from_tokens([["ha"] * size])
    merged = race.ours(
        f"merging {size:,} times ha with 15 phrases", lambda: merger.merge_all(corpus)
    )
    assert merged.n_tokens == size // 2

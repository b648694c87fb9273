"""How well each measure finds WordNet's two-word entries in the English books.

Each book is a document. WordNet lists only some true collocations, so the figures compare the
measures with each other and understate them all.
"""

import os
from pathlib import Path

import numpy as np
import pytest
from labelled_corpora import read_books, read_wordnet

import fastcolloc as fc

ALIASES = {"nsi1", "nsi2", "si1", "si2"}
LEAST_GAIN = 1.4


@pytest.fixture(scope="module")
def data():
    if "FASTCOLLOC_DATA" not in os.environ:
        pytest.skip("FASTCOLLOC_DATA is not set")
    return Path(os.environ["FASTCOLLOC_DATA"])


def average_precision(hits):
    return np.mean(np.arange(1, hits.sum() + 1) / (np.flatnonzero(hits) + 1))


def test_wordnet(race, data):
    corpus, gold = read_books(data), read_wordnet(data)
    work = f"conservative_npmi of the bigrams of {len(corpus)} books, against WordNet"
    race.ours(work, lambda: fc.collocations(corpus, measure="conservative_npmi"), rounds=2)
    table = fc.count_ngrams(corpus, min_count=5, df=True)
    listed = table.filter([words in gold for words in table])
    race.note(f"{len(listed):,} of {len(table):,} bigrams are in WordNet")

    def keys(ids):
        return ids @ np.array([len(corpus.vocabulary), 1], np.int64)

    names = sorted(set(fc.measures.__all__) - ALIASES)
    hits = {name: np.isin(keys(table.rank(name).ids), keys(listed.ids(2))) for name in names}
    precisions = {name: average_precision(hits[name]) for name in names}
    race.note(f"{'measure':18} top 100  top 1,000  average precision")
    for name in sorted(names, key=precisions.get, reverse=True):
        tops = f"{hits[name][:100].mean():7.2f}  {hits[name][:1000].mean():9.3f}"
        race.note(f"{name:18} {tops}  {precisions[name]:17.4f}")
    gain = precisions["conservative_npmi"] / precisions["npmi"]
    race.note(
        f"conservative_npmi has {gain:.2f}x the average precision of npmi; need {LEAST_GAIN}x"
    )
    assert gain >= LEAST_GAIN

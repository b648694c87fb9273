"""How well the phrase score and its rivals find known expressions among the 2- to 5-grams.

The weights were fitted on the books and Brown, and the others are held out. Brown and Reuters need
NLTK_DATA. The lists of what is right are incomplete, so precision is understated.
"""

import os
from pathlib import Path

import labelled_corpora as labelled
import numpy as np
import pytest

import fastcolloc as fc
from fastcolloc.results import get_extra_columns, join_words

ENGLISH_STOP_WORDS = pytest.importorskip("sklearn.feature_extraction.text").ENGLISH_STOP_WORDS
# The score without its last two terms, with the weights that suit it.
FOUR_TERMS = {"split": 2.5, "pull": -4, "spread": 1, "edges": 1.75}


def find_folder(variable):
    if variable not in os.environ:
        pytest.skip(f"{variable} is not set")
    return Path(os.environ[variable])


def read_labelled(name):
    data = find_folder("FASTCOLLOC_DATA")
    read = getattr(labelled, f"read_{name}")
    if name in ("chinese", "korean"):
        return read(data)
    folder = find_folder("NLTK_DATA") if name in ("brown", "reuters") else data
    return read(folder), labelled.read_wordnet(data)


@pytest.mark.parametrize("name", ["books", "brown", "reuters", "speeches", "chinese", "korean"])
def test_quality(race, name):
    corpus, right = read_labelled(name)
    right = set(map(" ".join, right))

    def mark_hits(ranking):
        words = join_words(ranking.vocabulary, ranking.ids).tolist()
        return np.fromiter(map(right.__contains__, words), bool)

    phrases = race.ours(f"phrases of {name}", lambda: fc.phrases(corpus), rounds=1)
    table = fc.count_ngrams(corpus, (2, 5), min_count=5, df=True, subpatterns=True)
    hits, terms = {"phrases": mark_hits(phrases)}, get_extra_columns(phrases)
    simpler = sum(weight * terms[term] for term, weight in FOUR_TERMS.items())
    hits["its first four terms"] = hits["phrases"][np.argsort(-simpler, kind="stable")]
    for measure in ("npmi", "conservative_npmi", "log_likelihood"):
        hits[measure] = mark_hits(table.rank(measure))
    if name not in ("chinese", "korean"):
        hits["npmi with a stop list"] = mark_hits(table.filter(stopwords=ENGLISH_STOP_WORDS).rank())

    # What a stop list takes out counts as never found.
    n_right = hits["phrases"].sum()
    precisions = {
        method: np.sum(np.arange(1, own.sum() + 1) / (np.flatnonzero(own) + 1)) / n_right
        for method, own in hits.items()
    }
    race.note(f"{n_right:,} of {len(table):,} are right. At 100, at 1,000, average, over NPMI's:")
    for method, own in hits.items():
        race.note(
            f"{method:22} {own[:100].mean():.2f}  {own[:1000].mean():.3f}  "
            f"{precisions[method]:.3f}  {precisions[method] / precisions['npmi']:.2f}x"
        )
    assert precisions["phrases"] > precisions["npmi"]

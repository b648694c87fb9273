"""Other libraries give the same scores."""

import math

import numpy as np
import pytest
from support_analysis import random_documents

import fastcolloc as fc

DOCUMENTS = random_documents()


def ours(n, measure, **options):
    ranking = fc.collocations(DOCUMENTS, n, measure=measure, **options)
    assert len(ranking) > 20
    return {row.words: row.score for row in ranking}


def nltk_scores(n, name):
    nltk = pytest.importorskip("nltk.collocations")
    kind = {2: "Bigram", 3: "Trigram", 4: "Quadgram"}[n]
    finder = getattr(nltk, f"{kind}CollocationFinder").from_documents(DOCUMENTS)
    finder.apply_freq_filter(3)
    measure = getattr(getattr(nltk, f"{kind}AssocMeasures"), name)
    return finder, dict(finder.score_ngrams(measure))


@pytest.mark.parametrize(
    ("n", "measure", "name"),
    [
        *((n, "pmi", "pmi") for n in (2, 3, 4)),
        *((n, "t_score", "student_t") for n in (2, 3, 4)),
        *((n, "log_likelihood", "likelihood_ratio") for n in (2, 3, 4)),
        *((n, "chi_squared", "chi_sq") for n in (2, 3, 4)),
        (2, "dice", "dice"),
        (2, "jaccard", "jaccard"),
    ],
)
def test_nltk(n, measure, name):
    scores = ours(n, measure, min_count=3)
    if measure in ("log_likelihood", "chi_squared"):
        scores = {gram: abs(score) for gram, score in scores.items()}
    assert scores == pytest.approx(nltk_scores(n, name)[1], rel=1e-8, abs=1e-8)


def test_si1_from_nltks_counts():
    finder, _ = nltk_scores(3, "pmi")

    def si1(count, pairs, words, total):
        return math.log2(total * math.prod(pairs) / math.prod(words) / count)

    assert ours(3, "si1", min_count=3) == pytest.approx(dict(finder.score_ngrams(si1)))


def test_gensim():
    phrases = pytest.importorskip("gensim.models.phrases")
    model = phrases.Phrases(DOCUMENTS, min_count=3, threshold=-1, scoring="npmi")
    theirs = {tuple(key.split("_")): score for key, score in model.export_phrases().items()}
    assert ours(2, "npmi", min_count=3) == pytest.approx(theirs)


def test_tomotopy():
    corpus = pytest.importorskip("tomotopy").utils.Corpus()
    for words in DOCUMENTS:
        corpus.add_doc(words)
    found = corpus.extract_ngrams(
        min_cf=3, min_df=1, max_len=4, max_cand=10**6, min_score=-np.inf, normalized=True
    )
    theirs = {tuple(candidate.words): candidate.score for candidate in found}
    assert ours((2, 4), "npmi", min_count=3) == pytest.approx(theirs, abs=1e-6)

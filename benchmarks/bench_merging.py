"""Learning phrases and rewriting text, against gensim."""

import pytest
from gensim.models import phrases as gensim_phrases

import fastcolloc as fc
from fastcolloc import compat

# No token holds it, so gensim's counts are right and the answers can be compared.
DELIMITER = "+"
SAMPLE = 2000


def lengths(documents):
    """Consumes a stream, and keeps enough to tell whether two are the same."""
    return list(map(len, documents))


@pytest.mark.parametrize(
    "connectors", [frozenset(), compat.ENGLISH_CONNECTOR_WORDS], ids=["plain", "connectors"]
)
def test_learn_freeze_rewrite(race, token_lists, connectors):
    sample = token_lists[:SAMPLE]

    def run(library, documents):
        model = library.Phrases(documents, delimiter=DELIMITER, connector_words=connectors)
        frozen = model.freeze()
        return frozen, lengths(frozen[documents])

    def agrees(ours, theirs):
        same_text = ours[1] == theirs[1] and list(ours[0][sample]) == list(theirs[0][sample])
        return same_text and ours[0].phrasegrams == theirs[0].phrasegrams

    work = "compat.Phrases: learn, freeze, rewrite" + ", with connector words" * bool(connectors)
    race.ours(work, lambda: run(compat, token_lists), rounds=3)
    race.peer(
        "gensim",
        lambda: run(gensim_phrases, token_lists),
        agrees,
        need=8,
        aim=25,
        warm_up=lambda: run(gensim_phrases, sample),
    )


def test_merge(race, token_lists):
    sample = token_lists[:SAMPLE]
    frozen = gensim_phrases.Phrases(delimiter=DELIMITER).freeze()
    frozen.phrasegrams = compat.Phrases(token_lists, delimiter=DELIMITER).export_phrases()
    phrases = [phrase.split(DELIMITER) for phrase in frozen.phrasegrams]
    merger = fc.PhraseMerger(phrases, policy="leftmost", delimiter=DELIMITER)
    race.ours(
        "PhraseMerger.merge, one document at a time",
        lambda: lengths(map(merger.merge, token_lists)),
    )
    race.peer(
        "gensim's frozen model",
        lambda: lengths(map(frozen.__getitem__, token_lists)),
        lambda ours, theirs: ours == theirs and [*merger.merge_all(sample)] == [*frozen[sample]],
        need=5,
        aim=15,
        warm_up=lambda: lengths(frozen[sample]),
    )


def test_merge_corpus(race, corpus):
    merger = fc.PhraseMerger(fc.collocations(corpus, (2, 4), min_score=0.3))
    merged = race.ours("PhraseMerger.merge_all, corpus to corpus", lambda: merger.merge_all(corpus))
    assert list(merged[:SAMPLE]) == list(map(merger.merge, corpus[:SAMPLE]))
    race.note(f"{len(merger):,} phrases; {corpus.n_tokens:,} tokens become {merged.n_tokens:,}")

"""Finds how the rows of a ranking are most often written."""

import numpy as np

from .._kernels.search.spelling_counter import SpellingCounter, pick_commonest
from .._util.aliases import Ids, Integers
from .._util.arrays import blocks, cumulative_offsets
from .._util.memory import Budget
from .._util.workers import SMALL_WORK, Workers, once_per_thread
from ..corpus import (
    Corpus,
    compact_corpus,
    get_spelling_rules,
    get_spellings,
    get_words_in_use,
    has_text,
    require_text,
)
from ..results import Ranking, Texts, amend_ranking, concatenate_columns
from ._row_patterns import PatternSet

# So few that their matches stay in the cache between being listed and being counted.
_POSITIONS_AT_A_TIME = 1 << 15
_STEPS_A_TASK = 16


def add_spellings(
    ranking: Ranking,
    corpus: Corpus,
    workers: int | None = None,
    progress: bool | None = None,
    memory: int | str | None = None,
) -> Ranking:
    """The ranking with each row's commonest original spelling, if its corpus has kept its text."""
    if not has_text(corpus):
        if get_spelling_rules(corpus.vocabulary).tokenizer != "characters":
            return ranking
        # A space would have left a gap, so the characters of a row were written side by side.
        joined = get_spellings(corpus.vocabulary).join_rows(ranking.ids, "")
        return amend_ranking(ranking, texts=Texts(joined.text, joined.offsets))
    budget = Budget(memory, small=len(corpus.ids) < SMALL_WORK)
    with Workers(workers, progress, len(corpus.ids)) as threads:
        return amend_ranking(ranking, texts=find_spellings(corpus, ranking.ids, threads, budget))


def find_spellings(corpus: Corpus, rows: Ids, workers: Workers, budget: Budget) -> Texts:
    """For rows of ids padded with -1. White space counts as one space; ties go by code point."""
    rows = get_words_in_use(corpus.vocabulary).from_whole(rows)
    corpus = compact_corpus(corpus)
    patterns = PatternSet(corpus, workers, budget)
    parts = [Texts(np.empty(0, np.uint8), np.zeros(1, np.int64))]
    first, nodes = 0, []
    for block in patterns.split_rows(len(rows), rows.shape[1]):
        nodes.append(patterns.add(rows[block]))
        if patterns.is_full or block.stop == len(rows):
            lengths = np.count_nonzero(rows[first : block.stop] >= 0, axis=1)
            parts.append(_sweep(corpus, patterns, np.concatenate(nodes), lengths, workers))
            patterns.clear()
            first, nodes = block.stop, []
    texts = concatenate_columns(parts)
    assert isinstance(texts, Texts)
    return texts


def _sweep(
    corpus: Corpus, patterns: PatternSet, nodes: Ids, lengths: Integers, workers: Workers
) -> Texts:
    # Rows of different groups may be the same n-gram, and then share a label.
    is_wanted = np.zeros(patterns.n_nodes, np.bool_)
    is_wanted[nodes] = True
    ranks = cumulative_offsets(is_wanted)
    labels = np.where(is_wanted, ranks[:-1], -1).astype(np.int32)
    label_lengths = np.empty(ranks[-1], np.int32)
    label_lengths[labels[nodes]] = lengths
    spans, matcher = (
        require_text(corpus, "spelling").open_spans(corpus.offsets),
        patterns.make_matcher(),
    )
    counters: list[SpellingCounter] = []

    def make_counter() -> SpellingCounter:
        counters.append(counter := SpellingCounter(spans, label_lengths))
        return counter

    get_counter = once_per_thread(make_counter)

    def count(stretch: slice) -> int:
        for start in range(stretch.start, stretch.stop, _POSITIONS_AT_A_TIME):
            end = min(start + _POSITIONS_AT_A_TIME, stretch.stop)
            get_counter().add(matcher.list_matches(start, end, labels), start)
        return int(stretch.stop - stretch.start)

    workers.begin("Spelling", len(corpus.ids))
    for n_done in workers.map(count, blocks(len(corpus.ids), _STEPS_A_TASK * _POSITIONS_AT_A_TIME)):
        workers.advance(n_done)
    (spelt,) = workers.map(pick_commonest, [counters])
    return Texts(*spelt)[labels[nodes].astype(np.int64)]

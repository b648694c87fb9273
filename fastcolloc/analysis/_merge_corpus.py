"""The corpus in which each match of a phrase is one word."""

import numpy as np

from .._kernels.containers.trie import Trie
from .._util.aliases import Array, Ids
from .._util.arrays import blocks
from .._util.workers import Workers
from ..corpus import (
    Corpus,
    Merges,
    changed_ids_error,
    get_contents,
    get_origin,
    get_spellings,
    make_corpus,
    renumber_words,
    rewrite_tokens,
)
from ..encoding import Spellings, merge_spellings, spell_tokens

_IDS_AT_A_TIME = 1 << 18


def merge_matches(
    corpus: Corpus, matches: Array, words: Spellings, delimiter: str, tag: str, workers: Workers
) -> Corpus:
    """`words` are those of the phrases, which may know of tags that the corpus does not."""
    old = get_spellings(corpus.vocabulary)
    row_of_match, rows = _find_distinct_rows(corpus, matches)
    n_matches = np.bincount(row_of_match, minlength=len(rows))
    phrases = _join_phrases(old.with_tags_of(words), rows, delimiter, tag)
    spellings, (_, phrase_ids) = merge_spellings([old, phrases])

    counts = np.zeros(len(spellings), np.int64)
    counts[: len(old)] = corpus.vocabulary.counts
    np.subtract.at(counts, rows[rows >= 0], np.repeat(n_matches, (rows >= 0).sum(axis=1)))
    if (counts < 0).any():
        raise changed_ids_error()
    np.add.at(counts, phrase_ids, n_matches)
    origin = get_origin(corpus.vocabulary)
    vocabulary, new_ids = renumber_words(spellings, counts, counts > 0, **origin)

    starts, replacements = matches["start"], new_ids[phrase_ids][row_of_match]
    runs = np.stack([starts, starts + matches["length"], replacements], axis=1)
    merges = Merges(runs, delimiter, tags_from_first=tag == "first")
    contents = get_contents(corpus)
    return make_corpus(
        rewrite_tokens(contents, vocabulary, new_ids[: len(old)], workers, merges=merges)
    )


def _join_phrases(words: Spellings, rows: Ids, delimiter: str, tag: str) -> Spellings:
    joined = words.join_rows(rows, delimiter)
    if tag not in ("first", "last"):
        return joined.add_tags(spell_tokens([tag])[0], np.zeros(len(rows), np.int32))
    slots = 0 if tag == "first" else np.count_nonzero(rows >= 0, axis=1) - 1
    givers = rows[np.arange(len(rows)), slots]
    return joined.add_tags(words.tags, np.where(words.is_tagged(givers), givers, np.int32(-1)))


def _find_distinct_rows(corpus: Corpus, matches: Array) -> tuple[Ids, Ids]:
    """Each match's place among the distinct runs of words that matched, and those runs."""
    columns = np.arange(matches["length"].max(initial=2))

    def gather_rows(some: Array) -> Ids:
        inside = columns < some["length"][:, None]
        ids = corpus.ids.take(some["start"][:, None] + columns, mode="clip")
        if (inside & ((ids < 0) | (ids >= len(corpus.vocabulary)))).any():
            raise changed_ids_error()
        return np.where(inside, ids, np.int32(-1))

    keys = matches["phrase"].copy()
    if get_spellings(corpus.vocabulary).has_tags:
        # A phrase of bare forms matches different words, under different tags.
        trie = Trie()
        for block in blocks(len(matches), max(_IDS_AT_A_TIME // len(columns), 1)):
            keys[block] = trie.nodes(gather_rows(matches[block]), add=True)
    examples = np.full(keys.max(initial=-1) + 1, -1)
    for block in blocks(len(keys)):
        examples[keys[block]] = np.arange(block.start, block.stop)
    places = (np.cumsum(examples >= 0) - 1).astype(np.int32)
    return places[keys], gather_rows(matches[examples[examples >= 0]])

"""Phrases in a whole corpus: where they are, and the corpus in which each is one word."""

import numpy as np

from .._kernels.containers.trie import Trie
from .._kernels.search.phrase_finder import MATCH, PhraseFinder, replace_matches
from .._kernels.text.packed_words import gather
from .._util.aliases import Array, Ids, Integers
from .._util.arrays import blocks, cumulative_offsets, split_evenly
from .._util.workers import Workers
from ..corpus import Corpus, Vocabulary
from ..corpus._saved import Parts
from ..corpus._spellings import Spellings, merge
from ..corpus._vocabulary import changed_ids
from ..counts._rows import joined

TOKENS_A_TASK = 1 << 18


def find_matches(corpus: Corpus, finder: PhraseFinder, words: Spellings, workers: Workers) -> Array:
    """Each match's start in `corpus.ids`, length and phrase. `words` are the finder's."""
    spellings = corpus.vocabulary._spellings
    translation = np.full((len(spellings), 2), -1, np.int32)
    translation[:, 0] = spellings.encode(words.table)
    if spellings.suffixes is not None:
        forms = corpus.vocabulary._forms.encode(words.table)
        translation[:, 1] = np.where(spellings.suffixes > 0, forms, -1)

    def find(offsets: Integers) -> Array:
        return finder.find_in_ids(corpus.ids, offsets, translation, workers.stop)

    ranges = split_evenly(corpus.offsets, TOKENS_A_TASK)
    tasks = [corpus.offsets[first : last + 1] for first, last in ranges]
    pieces = [np.empty(0, MATCH)]
    workers.begin("Finding phrases", len(corpus.ids))
    for offsets, matches in zip(tasks, workers.map(find, tasks), strict=True):
        pieces.append(matches)
        workers.advance(int(offsets[-1] - offsets[0]))
    return joined(pieces, workers)


def merged_corpus(
    corpus: Corpus, matches: Array, words: Spellings, delimiter: str, workers: Workers
) -> Corpus:
    """The corpus with one word for each match."""
    old = corpus.vocabulary
    kinds, rows = _distinct_rows(corpus, matches)
    n_matches = np.bincount(kinds, minlength=len(rows))
    phrases = _joined_words(_with_known_tags(old._spellings, words), rows, delimiter)
    spellings, (_, phrase_ids) = merge([old._spellings, phrases])
    counts = np.zeros(len(spellings), np.int64)
    counts[: len(old)] = old.counts
    np.subtract.at(counts, rows[rows >= 0], np.repeat(n_matches, (rows >= 0).sum(axis=1)))
    if (counts < 0).any():
        raise changed_ids()
    np.add.at(counts, phrase_ids, n_matches)
    vocabulary = Vocabulary._of(spellings, counts, fixed=old._fixed)
    renumber = np.arange(len(spellings), dtype=np.int32)
    if not old._fixed:
        vocabulary, renumber = vocabulary._commonest_first(counts > 0)
    replacements = renumber[phrase_ids]

    n_before = np.searchsorted(matches["start"], corpus.offsets)
    offsets = corpus.offsets - cumulative_offsets(matches["length"] - 1)[n_before]
    ids = np.empty(offsets[-1], np.int32)

    def rewrite(documents: tuple[int, int]) -> None:
        source, own, target = (
            slice(*bounds[list(documents)]) for bounds in (corpus.offsets, n_before, offsets)
        )
        replace_matches(
            corpus.ids[source],
            source.start,
            matches[own],
            replacements[kinds[own]],
            renumber[: len(old)],
            ids[target],
            workers.stop,
        )

    workers.run(rewrite, split_evenly(corpus.offsets, TOKENS_A_TASK))
    return Corpus._of(Parts(ids, offsets, vocabulary, corpus._parts.sources))


def _distinct_rows(corpus: Corpus, matches: Array) -> tuple[Ids, Ids]:
    """Each match's place among the distinct runs of words that matched, and those runs."""
    columns = np.arange(matches["length"].max(initial=2))

    def rows_of(some: Array) -> Ids:
        inside = columns < some["length"][:, None]
        ids = corpus.ids.take(some["start"][:, None] + columns, mode="clip")
        if (inside & ((ids < 0) | (ids >= len(corpus.vocabulary)))).any():
            raise changed_ids()
        return np.where(inside, ids, np.int32(-1))

    keys = matches["phrase"].copy()
    if corpus.vocabulary._spellings.suffixes is not None:
        # A phrase of bare forms matches different words, under different tags.
        trie = Trie()
        for block in blocks(len(matches), max(TOKENS_A_TASK // len(columns), 1)):
            keys[block] = trie.nodes(rows_of(matches[block]), add=True)
    examples = np.full(keys.max(initial=-1) + 1, -1)
    for block in blocks(len(keys)):
        examples[keys[block]] = np.arange(block.start, block.stop)
    places = (np.cumsum(examples >= 0) - 1).astype(np.int32)
    return places[keys], rows_of(matches[examples[examples >= 0]])


def _with_known_tags(spellings: Spellings, others: Spellings) -> Spellings:
    """The words, with a tag also where only `others` knows that "/TAG" is one."""
    if others.suffixes is None:
        return spellings
    suffixes = np.append(others.suffixes, 0)[spellings.encode(others.table)]
    if spellings.suffixes is not None:
        suffixes = np.where(spellings.suffixes > 0, spellings.suffixes, suffixes)
    return Spellings(spellings.text, spellings.offsets, suffixes)


def _joined_words(words: Spellings, rows: Ids, delimiter: str) -> Spellings:
    """Each row's forms with the delimiter between them, under the last word's tag."""
    glue = np.frombuffer(delimiter.encode("utf-8", "surrogatepass"), np.uint8)
    ids = rows[rows >= 0]
    bounds = cumulative_offsets((rows >= 0).sum(axis=1))
    lasts = bounds[1:] - 1
    suffixes = np.zeros(len(ids), np.int64) if words.suffixes is None else words.suffixes[ids]
    # Two pieces a word: its form and the delimiter or, for a last word, its form and its tag.
    starts = np.stack([words.offsets[ids], np.full(len(ids), len(words.text))], axis=1)
    ends = np.stack([words.offsets[ids + 1] - suffixes, starts[:, 1] + len(glue)], axis=1)
    starts[lasts, 1], ends[lasts, 1] = ends[lasts, 0], words.offsets[ids[lasts] + 1]
    text, offsets = gather(np.concatenate([words.text, glue]), starts.ravel(), ends.ravel())
    return Spellings(text, offsets[2 * bounds], suffixes[lasts] if suffixes[lasts].any() else None)

"""Finds the phrases of a ranked list, of which no two may overlap."""

import numpy as np

from .._kernels.search.phrase_finder import MATCH, PhraseFinder
from .._util.aliases import Array, Integers
from .._util.arrays import split_evenly
from .._util.workers import Workers, concatenate_on_threads
from ..corpus import Corpus, get_spellings
from ..encoding import Spellings

TOKENS_A_TASK = 1 << 18


def find_listed_phrases(
    corpus: Corpus, finder: PhraseFinder, words: Spellings, workers: Workers
) -> Array:
    """Each match's start in `corpus.ids`, length and phrase. `words` are the finder's."""
    spellings = get_spellings(corpus.vocabulary)
    translation = np.full((len(spellings), 2), -1, np.int32)
    translation[:, 0] = spellings.encode(words.table)
    if spellings.has_tags:
        forms = spellings.forms.encode(words.table)
        translation[:, 1] = np.where(spellings.is_tagged(), forms, -1)

    def find(offsets: Integers) -> Array:
        return finder.find_in_ids(corpus.ids, offsets, translation, workers.stop)

    ranges = split_evenly(corpus.offsets, TOKENS_A_TASK)
    tasks = [corpus.offsets[first : last + 1] for first, last in ranges]
    pieces = [np.empty(0, MATCH)]
    workers.begin("Finding phrases", len(corpus.ids))
    for offsets, matches in zip(tasks, workers.map(find, tasks), strict=True):
        pieces.append(matches)
        workers.advance(int(offsets[-1] - offsets[0]))
    return concatenate_on_threads(pieces, workers)

"""Many words and phrases that the user names, as rows that one sweep can look for."""

from collections.abc import Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from .._util import checks
from .._util.aliases import Ids, Integers, Mask
from .._util.arrays import make_sort_keys, pad_rows
from ..corpus import (
    NamedPhrases,
    Vocabulary,
    get_spellings,
    get_words_in_use,
    respell_named_words,
    select_words,
    split_named_phrases,
)
from ..encoding import Spellings, merge_spellings, spell_tokens
from ._rows_by_group import LONGEST_ROW


class RowSearch(NamedTuple):
    """Distinct rows and the symbols that they are written in, as a `GroupSweep` takes them."""

    rows: Ids
    symbols: Ids


class SearchPlan(NamedTuple):
    """What to look for. Number the rows of all `sweeps`, and then `others`, from 0."""

    sweeps: list[RowSearch]
    # The ids of the words in use that may fill each slot of a phrase that no sweep can take.
    others: list[list[Ids]]
    # Each phrase's number; -1 if it has a word that the corpus lacks.
    targets: Integers


def spell_phrases(vocabulary: Vocabulary, phrases: Sequence[Any], name: str) -> NamedPhrases:
    """The words of some phrases, each a string or a sequence of tokens."""
    if set(map(type, phrases)) <= {str}:
        named = split_named_phrases(vocabulary, phrases)
    else:
        strings = [phrase for phrase in phrases if isinstance(phrase, str)]
        remaining = iter(split_named_phrases(vocabulary, strings).tolist())
        split = [next(remaining) if isinstance(phrase, str) else phrase for phrase in phrases]
        words, slots = spell_tokens(chain.from_iterable(split), name)
        words, (places,) = merge_spellings([respell_named_words(vocabulary, words)])
        lengths = np.fromiter(map(len, split), np.int64, len(split))
        named = NamedPhrases(words, np.append(places, np.int32(-1))[slots], lengths)
    if not named.lengths.all():
        empty = checks.describe(phrases[int(named.lengths.argmin())])
        raise ValueError(f"each of {name} must hold at least one word; found {empty}")
    return named


def plan_search(vocabulary: Vocabulary, phrases: NamedPhrases, name: str) -> SearchPlan:
    """Divide phrases among sweeps over the words in use. It is nearly always one.

    A sweep reads each word of the corpus as one symbol: the named word that it answers to. So if
    both a tagged word and its bare form are named, they need a sweep each.
    """
    words, slots, lengths, are_exact = phrases
    ids, answers = _match_words(vocabulary, words, are_exact)
    if not len(ids):
        select_words(vocabulary, words.strings(slice(5)), name)
    in_use = get_words_in_use(vocabulary)
    own_ids = in_use.from_whole(ids)
    own_ids, answers = own_ids[own_ids >= 0], answers[own_ids >= 0]
    gap, starts = len(words), np.cumsum(lengths) - lengths
    slots = np.where(slots < 0, np.int32(gap), slots)

    def fits(is_usable: Mask) -> Mask:
        """Which phrases have only these words, and gaps."""
        usable = np.append(is_usable, True)[slots]
        return np.logical_and.reduceat(usable, starts) if len(starts) else usable

    waiting = fits(np.bincount(answers, minlength=gap) > 0)
    sweeps, targets, n_targets = [], np.full(len(lengths), -1), 0
    for order in (slice(None), slice(None, None, -1)):
        symbols = np.full(len(in_use.vocabulary) + 1, -1, np.int32)
        symbols[own_ids[order]], symbols[-1] = answers[order], gap
        has_lost = np.bincount(answers[symbols[own_ids] != answers], minlength=gap) > 0
        if (chosen := waiting & fits(~has_lost) & (lengths <= LONGEST_ROW)).any():
            rows = pad_rows(slots[np.repeat(chosen, lengths)], lengths[chosen])
            keys = make_sort_keys(rows.T + 1)
            _, firsts, places = np.unique(keys, return_index=True, return_inverse=True)
            sweeps.append(RowSearch(rows[firsts], symbols))
            targets[chosen], n_targets = n_targets + places, n_targets + len(firsts)
            waiting &= ~chosen
    targets[waiting] = n_targets + np.arange(np.count_nonzero(waiting))
    others = [
        [
            np.array([-1], np.int32) if word == gap else np.sort(own_ids[answers == word])
            for word in slots[starts[i] : starts[i] + lengths[i]]
        ]
        for i in np.flatnonzero(waiting)
    ]
    return SearchPlan(sweeps, others, targets)


def _match_words(vocabulary: Vocabulary, words: Spellings, exact: bool) -> tuple[Ids, Integers]:
    spellings = get_spellings(vocabulary)
    ids, answers = spellings.match(words)
    if exact and spellings.has_tags:
        own = words.encode(spellings.table)[answers]
        return ids[(own < 0) | (own == ids)], answers[(own < 0) | (own == ids)]
    return ids, answers

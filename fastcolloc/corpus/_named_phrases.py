"""Splits the phrases that a user types into the words of a corpus."""

from collections.abc import Sequence
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from .._util.aliases import Ids, Integers, Mask
from .._util.arrays import concatenate_ranges, cumulative_offsets
from ..encoding import Spellings, TextOptions, Texts, merge_spellings, spell_tokens
from ._building import encode_contents
from ._named_words import count_named_words, respell_named_words
from ._vocabulary import Vocabulary, get_spelling_rules, get_spellings


class NamedPhrases(NamedTuple):
    """Phrase i has lengths[i] of `slots`, each a place in `words` or -1 for a gap."""

    words: Spellings
    slots: Ids
    lengths: Integers
    # The words of a table or a ranking are exact: a bare one is no form of tagged ones, unless
    # the corpus lacks it.
    are_exact: bool = False

    def tolist(self) -> list[list[str | None]]:
        tokens = np.array([*self.words.strings(), None], object)[self.slots].tolist()
        return [tokens[start:end] for start, end in pairwise(cumulative_offsets(self.lengths))]


class _Splitting(NamedTuple):
    """Phrase phrases[i] is slots[starts[i]:ends[i]], as in `NamedPhrases`."""

    phrases: Integers
    words: Spellings
    slots: Ids
    starts: Integers
    ends: Integers


def split_named_phrases(vocabulary: Vocabulary, phrases: Sequence[str]) -> NamedPhrases:
    """Each typed word or phrase as the corpus would have it, with gaps for punctuation inside it.

    It is one word if the vocabulary has that, and several if it has all those between its spaces.
    Otherwise the corpus's tokenizer splits it.
    """
    rules = get_spelling_rules(vocabulary)
    at_spaces, is_settled = _split_at_spaces(vocabulary, phrases)
    if rules.tokenizer == "characters":
        # To this tokenizer, a space is a gap.
        is_settled &= at_spaces.ends - at_spaces.starts == 1
    splittings = [at_spaces, whole := _find_whole(vocabulary, phrases)]
    is_settled[whole.phrases] = True
    if not is_settled.all() and (options := rules.make_options()) is not None:
        splittings.append(_tokenize(vocabulary, phrases, np.flatnonzero(~is_settled), options))

    # A later splitting takes the place of an earlier one.
    words, places = merge_spellings([splitting.words for splitting in splittings])
    starts, lengths = np.empty((2, len(phrases)), np.int64)
    slots = np.empty(0, np.int32)
    for splitting, own_places in zip(splittings, places, strict=True):
        starts[splitting.phrases] = len(slots) + splitting.starts
        lengths[splitting.phrases] = splitting.ends - splitting.starts
        slots = np.append(slots, np.append(own_places, np.int32(-1))[splitting.slots])
    slots = slots[concatenate_ranges(starts, lengths)]
    is_used = np.bincount(slots + 1, minlength=len(words) + 1)[1:] > 0
    new_places = np.append(np.cumsum(is_used) - 1, -1).astype(np.int32)
    return NamedPhrases(words.take(np.flatnonzero(is_used)), new_places[slots], lengths)


def _split_at_spaces(vocabulary: Vocabulary, phrases: Sequence[str]) -> tuple[_Splitting, Mask]:
    """Also returns which phrases then have only words of the vocabulary."""
    # Splitting twice is quicker than keeping a list for each phrase, which the collector walks.
    offsets = cumulative_offsets(list(map(len, map(str.split, phrases))))
    words, slots = spell_tokens(chain.from_iterable(map(str.split, phrases)))
    words = respell_named_words(vocabulary, words)
    n_unknown = cumulative_offsets((count_named_words(vocabulary, words) < 0)[slots])[offsets]
    splitting = _Splitting(np.arange(len(phrases)), words, slots, offsets[:-1], offsets[1:])
    return splitting, np.diff(n_unknown) == 0


def _find_whole(vocabulary: Vocabulary, phrases: Sequence[str]) -> _Splitting:
    """The phrases that are one word of the vocabulary, spaces and all."""
    words, slots = spell_tokens(phrases)
    # Respelling is slow, and without such words it could find nothing new.
    if get_spellings(vocabulary).has_spaces:
        words = respell_named_words(vocabulary, words)
    found = np.flatnonzero((count_named_words(vocabulary, words) >= 0)[slots])
    places = np.arange(len(found))
    return _Splitting(found, words.take(slots[found]), places.astype(np.int32), places, places + 1)


def _tokenize(
    vocabulary: Vocabulary, phrases: Sequence[str], chosen: Integers, options: TextOptions
) -> _Splitting:
    """Those of the chosen phrases that have a token, without the gaps at their ends."""
    texts = Texts(map(phrases.__getitem__, chosen.tolist()))
    encoded = encode_contents([texts], options, None, False)
    positions = np.flatnonzero(encoded.ids >= 0)
    bounds = np.searchsorted(positions, encoded.offsets)
    has_word = np.diff(bounds) > 0
    starts, ends = positions[bounds[:-1][has_word]], positions[bounds[1:][has_word] - 1] + 1
    # Without tags: a tagger that sees no sentence may well choose others.
    forms = respell_named_words(vocabulary, get_spellings(encoded.vocabulary).forms)
    return _Splitting(chosen[has_word], forms, encoded.ids, starts, ends)

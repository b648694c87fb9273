"""Finds the words that a user names. Every call that takes any goes through here."""

import io
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import chain, pairwise
from typing import Any

import numpy as np

from .._util import checks
from .._util.aliases import Floats, Ids
from .._util.arrays import cumulative_offsets
from .._util.errors import Option, warn
from .._util.unicode import nfc
from ..encoding import Spellings, respell_text, spell_tokens
from ._vocabulary import (
    Vocabulary,
    get_spelling_rules,
    get_spellings,
    get_words_in_use,
    suggest_words,
)
from ._word_lists import parse_stop_list

_WORDS_SHOWN = 5
_CONSONANTS = "\u3131", "\u314e"


def respell_named_words(vocabulary: Vocabulary, named: Spellings) -> Spellings:
    """Each word as the vocabulary spells it. One that it lacks in any spelling stays as typed.

    A word that the vocabulary holds as typed is that word. Any other is respelt as the corpus's
    text was, and lowered if the vocabulary has no capitals.
    """
    words, counts = get_spellings(vocabulary), count_named_words(vocabulary, named)
    # Kiwi spells the ending ㄹ as a syllable's final, which no keyboard has. The letter itself is
    # in most of its corpora too, as a slip, and so the commoner of the two is taken.
    may_be_final = np.zeros(len(named), np.bool_)
    if words.has_tags or get_spelling_rules(vocabulary).tokenizer == "kiwi":
        first_bytes = np.append(named.text, 0)[named.offsets[:-1]]
        may_be_final = first_bytes == _CONSONANTS[0].encode()[0]
    doubtful = np.flatnonzero((counts < 0) | may_be_final)
    if not len(doubtful):
        return named
    strings = named.strings()
    choices = [list(_list_spellings(vocabulary, strings[i])) for i in doubtful.tolist()]
    distinct, places = spell_tokens(chain.from_iterable(choices))
    found, offsets = (
        count_named_words(vocabulary, distinct)[places],
        cumulative_offsets(list(map(len, choices))),
    )
    for i, own, (first, last) in zip(doubtful.tolist(), choices, pairwise(offsets), strict=True):
        if len(better := np.flatnonzero(found[first:last] > counts[i])):
            strings[i] = own[better[0]]
    distinct, places = spell_tokens(strings)
    return distinct.take(places)


def find_named_words(vocabulary: Vocabulary, words: Any, name: str) -> Ids:
    """The ids that the argument `name` stands for. A bare form matches under every tag."""
    return _find_ids(vocabulary, _spell_list(words, name))


def select_words(vocabulary: Vocabulary, words: Any, name: str) -> Ids:
    """As `find_named_words`, with a warning if the list has words and none of them matches."""
    named = _spell_list(words, name)
    ids = _find_ids(vocabulary, named)
    if len(named) and len(vocabulary) and not len(ids):
        _warn_of_unknown_words(vocabulary, named.strings(slice(_WORDS_SHOWN)), name)
    return ids


def _find_ids(vocabulary: Vocabulary, named: Spellings) -> Ids:
    return np.unique(get_spellings(vocabulary).match(respell_named_words(vocabulary, named))[0])


def count_named_words(vocabulary: Vocabulary, named: Spellings) -> Floats:
    """How often each name occurs, under any tag; -1 if the vocabulary lacks it."""
    ids, names = get_spellings(vocabulary).match(named)
    in_use = get_words_in_use(vocabulary)
    used = in_use.from_whole(ids)
    counts = np.full(len(named), -1.0)
    counts[names] = 0
    np.add.at(counts, names[used >= 0], in_use.vocabulary.counts[used[used >= 0]])
    return counts


def _list_spellings(vocabulary: Vocabulary, word: str) -> Iterator[str]:
    """What a word may be in the vocabulary, the likeliest first. A tag stays as it is."""
    words, rules = get_spellings(vocabulary), get_spelling_rules(vocabulary)
    # A line of a file has its line end, and the first may have a byte-order mark.
    word = word.strip().lstrip("\ufeff")
    splits = [(word, "", "")]
    if words.has_tags and "/" in word:
        splits.insert(0, word.rpartition("/"))
    for form, slash, tag in splits:
        forms = [nfc(form), respell_text(form, rules.lowercase, rules.unifies_variants)]
        # Files of release 0.1.0 do not say how they were spelt, and nor do token lists.
        if (plainest := respell_text(form, True, True)) not in forms and not words.has_capitals:
            forms += [respell_text(form, True, False), plainest]
        if _CONSONANTS[0] <= form[:1] <= _CONSONANTS[1]:
            with suppress(KeyError):
                letter = unicodedata.name(form[0]).removeprefix("HANGUL LETTER ")
                forms.append(unicodedata.lookup(f"HANGUL JONGSEONG {letter}") + nfc(form[1:]))
        yield from (spelt + slash + tag for spelt in forms)


def _spell_list(words: Any, name: str) -> Spellings:
    if isinstance(words, io.TextIOBase):
        words = parse_stop_list(words.read())
    if isinstance(words, str) or not isinstance(words, Iterable):
        checks.strings(name, words)
    return spell_tokens(words, name)[0]


def _warn_of_unknown_words(vocabulary: Vocabulary, words: list[str], name: str) -> None:
    in_use = get_words_in_use(vocabulary).vocabulary
    commonest = np.argsort(-in_use.counts, kind="stable")[:_WORDS_SHOWN]
    shown = suggest_words(vocabulary, words[0]) or get_spellings(in_use).strings(commonest)
    wildcards = ". A * here is no wildcard" if any("*" in word for word in words) else ""
    warn(
        Option(name),
        f": none of these words is in the corpus (looked for {quote_some(words)}). "
        f"It has words such as {quote_some(shown)}{wildcards}",
    )


def quote_some(words: Iterable[str]) -> str:
    return ", ".join(repr(word[:40]) for word in words)

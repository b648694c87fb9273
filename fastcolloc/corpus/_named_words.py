"""Finds the words and tags that a user names, and warns of a list that names nothing."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from .._util import checks
from .._util.aliases import Ids, Mask
from .._util.errors import Message, Option, warn
from ..encoding import Spellings, spell_tokens
from ._vocabulary import Vocabulary, get_spellings, get_words_in_use, suggest_words

_WORDS_SHOWN = 5
_TAGS_SHOWN = 60


def find_named_words(vocabulary: Vocabulary, words: Any, name: str) -> Ids:
    """The ids that the argument `name` stands for. A bare form matches under every tag."""
    return np.unique(get_spellings(vocabulary).match(_spell_list(words, name))[0])


def select_words(vocabulary: Vocabulary, words: Any, name: str) -> Ids:
    """As `find_named_words`, with a warning if the list has words and none of them matches."""
    named = _spell_list(words, name)
    ids = np.unique(get_spellings(vocabulary).match(named)[0])
    if len(named) and len(vocabulary) and not len(ids):
        _warn_of_unknown_words(vocabulary, named.strings(slice(_WORDS_SHOWN)), name)
    return ids


def select_tags(vocabulary: Vocabulary, patterns: Iterable[str], name: str) -> Mask:
    """Which words have a tag that fits a pattern. `*` is any text, and `|` a choice."""
    if not get_spellings(vocabulary).has_tags:
        raise ValueError(
            Message(
                Option(name),
                " needs a tagged corpus, but no word here has a tag. Give (form, tag) pairs to "
                "Corpus.from_tokens, or read with ",
                Option("format", "tagged"),
                " or ",
                Option("tokenizer", "kiwi"),
            )
        )
    choices = [choice for pattern in patterns for choice in pattern.split("|")]
    tags, places = get_spellings(vocabulary).distinct_tags
    fits = [any(_fits(tag, choice) for choice in choices) for tag in tags]
    # The last entry is for the words without a tag, whose place is -1.
    return np.array([*fits, False])[places]


def warn_of_unknown_tags(vocabulary: Vocabulary, patterns: Sequence[str], name: str) -> None:
    """Warn of those patterns that no tag of the corpus fits."""
    tags = get_spellings(vocabulary).distinct_tags[0]
    unknown = [
        pattern
        for pattern in dict.fromkeys(patterns)
        if pattern and not any(_fits(tag, choice) for choice in pattern.split("|") for tag in tags)
    ]
    if unknown:
        more = f" and {len(tags) - _TAGS_SHOWN:,} more" if len(tags) > _TAGS_SHOWN else ""
        shown = _quote(sorted(tags[:_TAGS_SHOWN]))
        warn(Option(name), f": no tag fits {_quote(unknown)}. The corpus has {shown}{more}")


def _spell_list(words: Any, name: str) -> Spellings:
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
        f": none of these words is in the corpus (looked for {_quote(words)}). "
        f"It has words such as {_quote(shown)}{wildcards}",
    )


def _quote(words: Iterable[str]) -> str:
    return ", ".join(repr(word[:40]) for word in words)


def _fits(tag: str, pattern: str) -> bool:
    # Not fnmatch: "?" and "[" are tags in their own right.
    first, *others = pattern.split("*")
    if not others:
        return tag == pattern
    if not tag.startswith(first):
        return False
    rest = tag[len(first) :]
    for part in others[:-1]:
        if part not in rest:
            return False
        rest = rest[rest.index(part) + len(part) :]
    return rest.endswith(others[-1])

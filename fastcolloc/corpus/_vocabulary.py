"""The words of a corpus and their counts."""

import difflib
import operator
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from functools import cached_property
from typing import Any, overload

import numpy as np
from numpy.typing import ArrayLike

from .._util import checks
from .._util.aliases import Array, Ids, Integers, Mask
from .._util.arrays import blocks, read_only
from ._spellings import Spellings, merge, spell

_WORDS_AT_A_TIME = 4096
# Comparing spellings is slow, so suggestions come from this many of the commonest words.
_SUGGESTION_POOL = 50_000


class Vocabulary(Sequence[str]):
    """An immutable sequence of distinct words, in which a word's place is its id.

    `word in vocabulary` and `vocabulary.index(word)` take constant time.

    Parameters
    ----------
    words : iterable of str or (form, tag), or a mapping from word to id
    counts : array of int, optional
        How often each word occurs; 0 by default.

    Examples
    --------
    >>> vocabulary = Vocabulary([("밤", "NNG"), ("밤", "NNP")])
    >>> vocabulary.index("밤/NNP"), vocabulary.tags
    (1, ('NNG', 'NNP'))
    """

    _spellings: Spellings
    _counts: Integers
    # Whether the ids were chosen by the caller, and so must never be renumbered.
    _fixed: bool

    def __init__(
        self,
        words: Iterable[str | tuple[str, str]] | Mapping[str, int],
        counts: ArrayLike | None = None,
    ) -> None:
        self._spellings = distinct_spellings(words, "words")
        self._fixed = True
        given = np.zeros(len(self), np.int64) if counts is None else np.asarray(counts)
        if given.shape != (len(self),) or (
            given.size and (given.dtype.kind not in "iu" or given.astype(np.int64).min() < 0)
        ):
            raise ValueError(
                f"counts must be {len(self):,} whole numbers, 0 or more, one for each word; "
                f"found {checks.describe(counts)}"
            )
        self._counts = given.astype(np.int64)

    @classmethod
    def _of(cls, spellings: Spellings, counts: Integers, *, fixed: bool) -> "Vocabulary":
        vocabulary = cls.__new__(cls)
        vocabulary._spellings, vocabulary._counts, vocabulary._fixed = spellings, counts, fixed
        return vocabulary

    @classmethod
    def _by_count(cls, spellings: Spellings, counts: Integers) -> tuple["Vocabulary", Ids]:
        """Number words by falling count, then code point. Also gives each word's new id."""
        order = spellings.argsort()
        order = order[np.argsort(-counts[order], kind="stable")]
        new_ids = np.empty(len(order), np.int32)
        new_ids[order] = np.arange(len(order), dtype=np.int32)
        return cls._of(spellings.take(order), counts[order], fixed=False), new_ids

    @classmethod
    def _union(cls, parts: Sequence["Vocabulary"]) -> tuple["Vocabulary", list[Ids]]:
        """The vocabulary of the joined corpora, and each part's ids in it.

        Ids that a caller chose stay. Where two parts' clash, those of the earlier one do.
        """
        order = sorted(range(len(parts)), key=lambda i: not parts[i]._fixed)
        spellings, places = merge([parts[i]._spellings for i in order])
        new_ids = [places[i] for i in np.argsort(order)]
        counts = np.zeros(len(spellings), np.int64)
        for part, ids in zip(parts, new_ids, strict=True):
            counts[ids] += part._counts
        if parts[order[0]]._fixed:
            return cls._of(spellings, counts, fixed=True), new_ids
        union, renumber = cls._by_count(spellings, counts)
        return union, [renumber[ids] for ids in new_ids]

    def _commonest_first(self, keep: Mask) -> tuple["Vocabulary", Ids]:
        """Some words, numbered as those of text are. Also gives each word's new id, or -1."""
        kept, new_ids = np.flatnonzero(keep), np.full(len(self), -1, np.int32)
        spellings = self._spellings if keep.all() else self._spellings.take(kept)
        vocabulary, new_ids[kept] = self._by_count(spellings, self._counts[kept])
        return vocabulary, new_ids

    def _with_counts(self, counts: Integers) -> "Vocabulary":
        return self._of(self._spellings, counts, fixed=self._fixed)

    @property
    def counts(self) -> Integers:
        """How often each word occurs in the corpus."""
        return read_only(self._counts)

    @cached_property
    def forms(self) -> tuple[str, ...]:
        """Each word without its tag."""
        return tuple(self._spellings.forms().strings())

    @cached_property
    def tags(self) -> tuple[str | None, ...] | None:
        """Each word's tag (None where it has none), or None if no word has one."""
        suffixes = self._spellings.suffixes
        if suffixes is None:
            return None
        tags = _objects(self._spellings.tags().strings())
        tags[suffixes == 0] = None
        return tuple(tags)

    def __len__(self) -> int:
        return len(self._spellings)

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> list[str]: ...
    def __getitem__(self, index: int | slice) -> str | list[str]:
        if isinstance(index, slice):
            return self._spellings.strings(index)
        if not checks.is_integer(index):
            raise TypeError(
                f"a vocabulary is indexed by id; found {checks.describe(index)}. "
                "For a word's id use vocabulary.index(word)"
            )
        if not -len(self) <= index < len(self):
            raise IndexError(f"id {index} is outside a vocabulary of {len(self):,} words")
        return self._spellings.strings(np.array([index]))[0]

    def __iter__(self) -> Iterator[str]:
        for block in blocks(len(self), _WORDS_AT_A_TIME):
            yield from self._spellings.strings(block)

    def __contains__(self, word: object) -> bool:
        return self._find(word) >= 0

    def index(self, word: Any, start: int = 0, stop: int | None = None) -> int:
        """The id of `word`, a str or a (form, tag) pair, if it is from `start` to before `stop`."""
        found = self._find(word)
        if found < 0:
            raise ValueError(self._explain_unknown(word))
        if found not in range(len(self))[start:stop]:
            raise ValueError(f"{word!r} has the id {found}, outside the range asked for")
        return found

    def count(self, word: object) -> int:
        """1 if `word` is in the vocabulary, else 0. Its occurrences are in `counts`."""
        return int(word in self)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Vocabulary):
            return NotImplemented
        return self._spellings.same_as(other._spellings) and np.array_equal(
            self._counts, other._counts
        )

    def __reduce__(self) -> tuple[Any, ...]:
        state = {"_spellings": self._spellings, "_counts": self._counts, "_fixed": self._fixed}
        return object.__new__, (Vocabulary,), state

    def __repr__(self) -> str:
        shown = ", ".join([*map(repr, self[:5]), *["..."] * (len(self) > 5)])
        return f"<Vocabulary of {len(self):,} words: {shown}>"

    def _find(self, word: object) -> int:
        """One word's id, or -1."""
        match word:
            case str():
                return self._spellings.table.get(word.encode("utf-8", "surrogatepass"))
            case (str(form), str(tag)):
                return self._find(f"{form}/{tag}")
        return -1

    def _matching(self, words: Any, name: str) -> Mask:
        """Which words the argument `name` selects. A bare form matches under every tag."""
        if isinstance(words, str) or not isinstance(words, Iterable):
            checks.strings(name, words)
        named = spell(words, name)[0]
        if self._spellings.suffixes is None:
            ids = named.encode(self._spellings.table)
            matches = np.zeros(len(self), np.bool_)
            matches[ids[ids >= 0]] = True
            return matches
        whole, form = (part.encode(named.table) for part in (self._spellings, self._forms))
        return (whole >= 0) | (form >= 0)

    def _with_tags(self, patterns: Iterable[str], name: str) -> Mask:
        """Which words have a tag that fits a pattern. `*` is any text, and `|` a choice."""
        if self._spellings.suffixes is None:
            raise ValueError(
                f"{name} needs a tagged corpus, but no word here has a tag. Give (form, tag) "
                "pairs to Corpus.from_tokens, or read with format='tagged' or tokenizer='kiwi'"
            )
        choices = [option for pattern in patterns for option in pattern.split("|")]
        tags, (places,) = merge([self._spellings.tags()])
        fits = [any(_fits(tag, option) for option in choices) for tag in tags.strings()]
        matches: Mask = np.array(fits, np.bool_)[places] & (self._spellings.suffixes > 0)
        return matches

    @cached_property
    def _forms(self) -> Spellings:
        return self._spellings.forms()

    def _words_at(self, ids: Array, *, forms: bool = False) -> Array:
        """An object array of the words with these ids, with None for a gap."""
        distinct, places = np.unique(ids, return_inverse=True)
        n_gaps = np.searchsorted(distinct, 0)
        if distinct.size and distinct[-1] >= len(self):
            raise changed_ids()
        words = (self._forms if forms else self._spellings).strings(distinct[n_gaps:])
        return _objects([None] * n_gaps + words)[places.reshape(ids.shape)]

    def _explain_unknown(self, word: object) -> str:
        """A message that suggests close spellings."""
        message = f"{word!r} is not in the vocabulary"
        if not isinstance(word, str):
            return message
        size = len(word.encode("utf-8", "surrogatepass"))
        source = self._spellings if "/" in word else self._forms
        alike = np.flatnonzero(abs(np.diff(source.offsets) - size) <= max(3, size // 3))
        alike = alike[np.argsort(-self._counts[alike], kind="stable")[:_SUGGESTION_POOL]]
        # Rising counts, so that each spelling ends up with its commonest word.
        pool = {
            spelling.lower(): word_id
            for spelling, word_id in zip(source.strings(alike[::-1]), alike[::-1], strict=True)
        }
        close = [self[pool[match]] for match in difflib.get_close_matches(word.lower(), pool)]
        return f"{message}. Did you mean {' or '.join(map(repr, close))}?" if close else message


def distinct_spellings(words: Any, name: str) -> Spellings:
    """The spellings of an argument that lists each word once, in the order of their ids."""
    if isinstance(words, Vocabulary):
        return words._spellings
    if isinstance(words, Mapping):
        if set(words.values()) != set(range(len(words))):
            raise ValueError(f"{name} must map its words to the ids 0 to {len(words) - 1:,}")
        words = map(operator.itemgetter(0), sorted(words.items(), key=operator.itemgetter(1)))
    if isinstance(words, str | bytes | Set) or not isinstance(words, Iterable):
        raise TypeError(
            f"{name} must be a list of words in the order of their ids; "
            f"found {checks.describe(words)}"
        )
    spellings, places = spell(words, name)
    if len(spellings) < len(places):
        stray = int(np.argmax(places != np.arange(len(places))))
        if places[stray] < 0:
            raise TypeError(f"{name} holds None at place {stray:,}; every id needs a word")
        raise ValueError(
            f"{name} holds {spellings.strings(places[[stray]])[0]!r} twice, at places "
            f"{places[stray]:,} and {stray:,}; give each id a word of its own"
        )
    return spellings


def changed_ids() -> ValueError:
    return ValueError(
        "the corpus's ids have changed since Corpus.from_ids, which does not copy them. "
        "Make the corpus again, or give it ids.copy()"
    )


def _objects(items: Sequence[object]) -> Array:
    return np.fromiter(items, object, len(items))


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

"""Works out which words `drop` takes out of a corpus."""

from collections.abc import Iterable

from .._kernels.corpus.rewrite import NewId
from .._util import checks
from .._util.aliases import Ids
from ..encoding import number_by_count
from ._named_tags import select_tags, warn_of_unknown_tags
from ._named_words import select_words
from ._vocabulary import Vocabulary, get_origin, get_spellings, renumber_words


def check_word_limits(min_count: int = 1, max_vocabulary: int | None = None) -> None:
    checks.integer("min_count", min_count, 0)
    if max_vocabulary is not None:
        checks.integer("max_vocabulary", max_vocabulary, 0)


def plan_drop(
    old: Vocabulary,
    words: Iterable[str],
    min_count: int,
    max_vocabulary: int | None,
    keep_tags: Iterable[str] | None,
    close: bool,
) -> tuple[Vocabulary, Ids]:
    """The vocabulary that the arguments of `Corpus.drop` leave, and each old word's new id."""
    check_word_limits(min_count, max_vocabulary)
    spellings, keep = get_spellings(old), old.counts >= min_count
    keep[select_words(old, words, "words")] = False
    if keep_tags is not None:
        patterns = checks.strings("keep_tags", keep_tags)
        keep &= select_tags(old, patterns, "keep_tags")
        warn_of_unknown_tags(old, ["|".join(patterns)], "keep_tags")
    if max_vocabulary is not None:
        keep &= number_by_count(spellings, old.counts, keep)[2] < min(max_vocabulary, len(old))
    new, new_ids = renumber_words(spellings, old.counts, keep, **get_origin(old))
    new_ids[~keep] = NewId.REMOVED if checks.flag("close", close) else NewId.GAP
    return new, new_ids

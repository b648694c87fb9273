"""The argument `items` of `frequencies`: what to look for, and what to call it."""

import re
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from .._util import checks
from .._util.aliases import Ids, Integers, Mask
from ..corpus import Corpus, NamedPhrases, Vocabulary, find_word, get_spellings
from ..counts import NgramCounts, PairCounts, gather_row_ids
from ..results import ItemNames, Ranking, Row, Texts, get_texts, join_words, pack_texts
from ..search import Pattern, SearchPlan, plan_search, spell_node, spell_phrases


class Items(NamedTuple):
    """The targets are those of the plan, then the patterns, and then one that never occurs."""

    names: ItemNames
    plan: SearchPlan
    patterns: list[Pattern]
    # Each item's target. Equal items share one.
    targets: Integers
    n_targets: int


def parse_items(vocabulary: Vocabulary, items: Any) -> Items:
    if isinstance(items, Ranking):
        return _parse_rows(vocabulary, items.vocabulary, items.ids, get_texts(items))
    if isinstance(items, NgramCounts | PairCounts):
        return _parse_rows(vocabulary, items.vocabulary, gather_row_ids(items), None)
    if isinstance(items, str | Pattern):
        items = [items]
    if isinstance(items, bytes | Corpus) or not isinstance(items, Iterable):
        raise TypeError(
            "items, the second argument, must be a list of words, phrases or patterns, or a table "
            f"or a ranking; found {checks.describe(items)}"
        )
    listed = list(items)
    is_pattern = np.zeros(len(listed), np.bool_)
    phrases, patterns, names = listed, [], listed
    if set(map(type, listed)) - {str}:
        listed = [_check_item(vocabulary, item) for item in listed]
        is_pattern[:] = [isinstance(item, Pattern) for item in listed]
        phrases = [item for item in listed if not isinstance(item, Pattern)]
        patterns = [item for item in listed if isinstance(item, Pattern)]
    plan = plan_search(vocabulary, spell_phrases(vocabulary, phrases, "items"), "items")
    if listed is not names:
        names = list(map(spell_node, listed))
    forms = _strip_tags(vocabulary, names, is_pattern.tolist())
    return _number_targets(ItemNames(pack_texts(names), forms), plan, patterns, is_pattern)


def _check_item(vocabulary: Vocabulary, item: Any) -> Any:
    if isinstance(item, Row):
        return item.words
    if isinstance(item, tuple) and vocabulary.tags and find_word(vocabulary, item) >= 0:
        # A (form, tag) of the corpus, and so no phrase of two words.
        return [item]
    if isinstance(item, str | Pattern):
        return item
    if isinstance(item, list | tuple) and not any(word is None for word in item):
        return item
    raise TypeError(
        "each of items must be a word, a phrase such as 'new york', a list of words, or come from "
        f"fc.pattern; found {checks.describe(item)}"
    )


def _parse_rows(vocabulary: Vocabulary, own: Vocabulary, ids: Ids, texts: Texts | None) -> Items:
    """Rows of ids in the vocabulary `own`, padded with -1."""
    spellings, is_word = get_spellings(own), ids >= 0
    used, slots = np.unique(ids[is_word], return_inverse=True)
    lengths = np.count_nonzero(is_word, axis=1)
    phrases = NamedPhrases(spellings.take(used), slots.astype(np.int32), lengths, are_exact=True)
    forms = join_words(own, ids, forms=True) if spellings.has_tags else None
    names = ItemNames(join_words(own, ids), forms, texts)
    plan = plan_search(vocabulary, phrases, "items")
    return _number_targets(names, plan, [], np.zeros(len(ids), np.bool_))


def _number_targets(
    names: ItemNames, plan: SearchPlan, patterns: list[Pattern], is_pattern: Mask
) -> Items:
    n_planned = sum(len(sweep.rows) for sweep in plan.sweeps) + len(plan.others)
    absent = n_planned + len(patterns)
    targets = np.empty(len(is_pattern), np.int64)
    targets[~is_pattern] = np.where(plan.targets < 0, absent, plan.targets)
    targets[is_pattern] = np.arange(n_planned, absent)
    return Items(names, plan, patterns, targets, absent + 1)


def _strip_tags(vocabulary: Vocabulary, names: list[str], is_pattern: list[bool]) -> Texts | None:
    """The names without the corpus's tags; None if it has none."""
    if not get_spellings(vocabulary).has_tags:
        return None
    tags = "|".join(map(re.escape, get_spellings(vocabulary).distinct_tags[0]))
    ending = re.compile(rf"(?<=\S)/(?:{tags})(?!\S)")
    pairs = zip(names, is_pattern, strict=True)
    return pack_texts(name if is_query else ending.sub("", name) for name, is_query in pairs)

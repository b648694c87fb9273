"""The counts behind the subcommands, and why one came out empty."""

from argparse import Namespace
from collections.abc import Iterable
from types import ModuleType
from typing import Any

import numpy as np

from .._util import checks
from .._util.memory import parse_size
from ..analysis._collocations import collocations
from ..corpus import Corpus
from ..counts import PairCounts, Ranking, count_pairs
from ..counts._rows import parse_lengths
from ..measures._registry import resolve
from ._input import as_spelt, counting, lines_in
from ._options import COUNTING, flag, given
from ._output import say

_FLOORS = ("min_count", "min_df")
_SCORING = ("measure", "top", "min_score", "base")
_WORD_LISTS = ("stopwords", "include", "exclude")
NGRAM_OPTIONS = ("n", *_FLOORS, *_SCORING, *_WORD_LISTS, "tags", "maximal")
_NO_WORDS = "the input holds no words"


class NgramQuery:
    """The n-gram options. They are checked at once, so that a slip does not cost a long read."""

    def __init__(self, args: Namespace) -> None:
        self._args = args
        self._count = given(args, "n", *_FLOORS, *COUNTING, n=2, min_count=5)
        self._score = given(args, *_SCORING, measure="npmi")
        trial: dict[str, Any] = self._count | self._score | {"progress": False}
        collocations([], **trial)
        self._lists = given(args, *_WORD_LISTS)
        if "stopwords" in args:
            words = " ".join(lines_in(args.stopwords)).split()
            # "the, of, and" is a list too, and "," and "1,000" may be words.
            self._lists["stopwords"] = words + [part for word in words for part in word.split(",")]

    def ranking(self, corpus: Any, counter: ModuleType, without: Iterable[str] = ()) -> Ranking:
        """The ranking without rows that hold some words. If it is empty, says why."""
        lists = {name: as_spelt(corpus.vocabulary, words) for name, words in self._lists.items()}
        filters = given(self._args, "tags", "maximal", **lists)
        if without := list(without):
            filters["exclude"] = filters.get("exclude", []) + without
        if isinstance(corpus, Corpus):
            ranking = collocations(corpus, **self._count, **filters, **self._score)
        else:
            df = "df" in resolve(self._score["measure"]).takes
            table = counter.count_ngrams(corpus, **self._count, df=df)
            ranking = table.filter(**filters).rank(**self._score, **given(self._args, "workers"))
        if not len(ranking):
            say(f"no n-grams: {self._why_empty(corpus, counter, filters)}")
        return ranking

    def check_for_cluster(self) -> None:
        measure = resolve(self._score["measure"])
        if any(map(measure.needs_subcounts, parse_lengths(self._count["n"]))):
            raise ValueError(
                f"--scheduler counts no sub-patterns, which {measure.name} needs beyond two words. "
                "Choose another --measure, or -n 2"
            )

    def _why_empty(self, corpus: Any, counter: ModuleType, filters: dict[str, Any]) -> str:
        if not corpus.n_tokens:
            return _NO_WORDS
        if self._score.get("top") == 0:
            return "--top is 0"
        min_count, min_df = self._count["min_count"], self._count.get("min_df", 1)
        table = counter.count_ngrams(corpus, **self._count | {"min_df": 1, "df": min_df > 1})
        if not len(table) and min_count > 1:
            return f"none occurs {min_count:,} times. Lower --min-count"
        if not len(table):
            return "no document has that many words in a row. Lower -n, or change --document"
        steps = ({"min_df": min_df} if min_df > 1 else {}) | filters
        for name, value in steps.items():
            before, table = len(table), table.filter(**{name: value})
            if not len(table):
                return f"{flag(name)} removed the last {before:,}"
        return f"--min-score {self._score.get('min_score')} removed the last {len(table):,}"


def pairs_of(args: Namespace) -> PairCounts:
    """The pairs of the words that pass --min-count and --max-vocabulary."""
    settings, floors = given(args, "window", "weights"), given(args, "min_count", "max_vocabulary")
    # A trial on nothing checks the options before the long part.
    nothing = Corpus.from_tokens([]).drop(**floors)
    count_pairs(nothing, **settings).ppmi(**given(args, "smoothing", "shift", "base"))
    if "memory" in args:
        parse_size(args.memory)
    with counting(args) as (corpus, counter):
        n_words = int(np.count_nonzero(corpus.vocabulary.counts >= max(args.min_count, 1)))
        if not corpus.n_tokens:
            raise ValueError(f"no pairs: {_NO_WORDS}")
        if not n_words:
            raise ValueError(
                f"no pairs: no word occurs {args.min_count:,} times. Lower --min-count"
            )
        n_wanted = checks.integer("max_vocabulary", floors.get("max_vocabulary", n_words), 1)
        if min(n_words, n_wanted) < len(corpus.vocabulary):
            corpus = corpus.drop(**floors)
        pairs: PairCounts = counter.count_pairs(corpus, **settings, **given(args, *COUNTING))
    if not len(pairs):
        raise ValueError(
            "no pairs: no two words share a window. Lower --min-count, or change --document"
        )
    return pairs

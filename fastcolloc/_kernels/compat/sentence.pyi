from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NoReturn, Self, final

from ..._util.aliases import Floats
from ..containers.word_table import WordTable
from .candidates import Candidates

@final
class PhraseScores:
    def __new__(cls, phrases: WordTable, scores: Floats) -> Self: ...

@final
class Sentence:
    def __new__(
        cls,
        tokens: Iterable[str],
        delimiter: str,
        connectors: WordTable,
        refuse: Callable[[object], NoReturn],
    ) -> Self: ...
    def list_counts(self, counts: Candidates) -> list[tuple[int, int, int]]: ...
    def set_scores(self, scores: Sequence[float]) -> None: ...
    def score_by_formula(
        self, counts: Candidates, npmi: bool, min_count: float, n_tokens: float
    ) -> None: ...
    def score_by_table(self, table: PhraseScores) -> None: ...
    def score_by_dict(self, scores: Mapping[str, float]) -> None: ...
    def join(self, threshold: float, with_scores: bool) -> list[Any]: ...

from typing import final

from ..._util.aliases import Ids, Integers

@final
class Links:
    def __init__(self, n_bigrams: Integers) -> None: ...
    def add(
        self, bigrams: Ids, counts: Integers, word_counts: Integers, totals: Integers, scale: float
    ) -> None: ...

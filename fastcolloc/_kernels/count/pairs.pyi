from typing import final

from ..._util.aliases import Flag, Ids, Integers

@final
class PairKernel:
    def __init__(
        self, n_words: int, left: int, weights: Integers | None, stop: Flag, narrow: bool
    ) -> None: ...
    def count(
        self,
        ids: Ids,
        records: Ids,
        bounds: Integers,
        first_word: int,
        earlier: tuple[Integers, Ids, Integers],
    ) -> tuple[Integers, Ids, Integers]: ...

def keep_distinct_words(
    ids: Ids, offsets: Integers, first_document: int, last_seen: Integers, stop: Flag
) -> tuple[Ids, Integers]: ...

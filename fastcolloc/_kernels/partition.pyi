from typing import final

from .._typing import Flag, Ids, Integers

def count_words(ids: Ids, counts: Integers, stop: Flag) -> None: ...

@final
class Sweep:
    def __init__(self, ids: Ids, offsets: Integers, prefix: Ids, stop: Flag) -> None: ...
    def tally(
        self, start: int, end: int, counts: Integers, documents: Integers | None = None
    ) -> None: ...
    def scatter(
        self,
        start: int,
        end: int,
        first_word: int,
        cursors: Integers,
        records: Ids,
        n_following: int,
        with_position: bool,
    ) -> None: ...

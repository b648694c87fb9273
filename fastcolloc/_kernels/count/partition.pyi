from typing import final

from ..._util.aliases import Flag, Ids, Integers

LARGEST_WINDOW: int
SKIPPED_CURSOR: int

def count_words(ids: Ids, counts: Integers, stop: Flag) -> None: ...
def write_cursors(
    tallies: Integers, sizes: Integers, first_row: int, ends: Integers, cursors: Integers
) -> None: ...

@final
class PartitionSweep:
    def __init__(self, ids: Ids, offsets: Integers, prefix: Ids, stop: Flag) -> None: ...
    def tally(
        self, start: int, end: int, counts: Integers, documents: Integers | None = None
    ) -> None: ...
    def scatter_following(
        self,
        start: int,
        end: int,
        first_word: int,
        cursors: Integers,
        records: Ids,
        n_following: int,
    ) -> None: ...
    def scatter_windows(
        self,
        start: int,
        end: int,
        first_word: int,
        cursors: Integers,
        records: Ids,
        left: int,
        right: int,
    ) -> None: ...

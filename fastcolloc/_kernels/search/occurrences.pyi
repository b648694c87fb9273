from enum import IntEnum

from ..._util.aliases import Bytes, Flag, Ids, Integers

class Place(IntEnum):
    LEFT_ONLY = 0
    RIGHT_ONLY = 1
    BOTH_SIDES = 2
    IN_NODE = 3

def find_occurrences(
    ids: Ids,
    offsets: Integers,
    start: int,
    end: int,
    allowed: Bytes,
    anchor: int,
    lowest: int,
    n_ids: int,
) -> Integers: ...
def tally_windows(
    ids: Ids,
    offsets: Integers,
    found: Integers,
    first: int,
    last: int,
    length: int,
    left: int,
    right: int,
    tallies: Integers,
    stop: Flag,
) -> None: ...

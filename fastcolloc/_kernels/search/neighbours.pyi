from enum import IntEnum

from ..._util.aliases import Flag, Ids, Integers

class Place(IntEnum):
    LEFT_ONLY = 0
    RIGHT_ONLY = 1
    BOTH_SIDES = 2
    IN_NODE = 3

def tally_windows(
    ids: Ids,
    offsets: Integers,
    found: Integers,
    left: int,
    right: int,
    first: int,
    last: int,
    tallies: Integers,
    stop: Flag,
) -> None: ...
def list_neighbours(
    ids: Ids,
    offsets: Integers,
    found: Integers,
    left: int,
    right: int,
    bounds: Integers,
    first: int,
    last: int,
    tallies: Integers,
    stop: Flag,
) -> Integers: ...
def locate_neighbours(
    ids: Ids,
    offsets: Integers,
    found: Integers,
    left: int,
    right: int,
    bounds: Integers,
    first: int,
    last: int,
    words: Integers,
    word_bounds: Integers,
    notes: Integers,
    df: Integers,
    by_distance: Integers,
    stop: Flag,
) -> None: ...
def count_given_words(
    ids: Ids,
    offsets: Integers,
    documents: Integers,
    bounds: Integers,
    words: Integers,
    word_bounds: Integers,
    tally: Integers,
    stop: Flag,
) -> Integers: ...

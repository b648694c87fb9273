from enum import IntEnum

from ..._util.aliases import Ids, Integers

class NewId(IntEnum):
    GAP = -1
    REMOVED = -2

def rewrite_block(
    ids: Ids,
    start: int,
    stop: int,
    document_ends: Integers,
    new_ids: Ids,
    merges: Integers,
    with_origins: bool,
) -> tuple[Ids, Integers, Integers]: ...

from enum import IntEnum
from typing import final

from ..._util.aliases import Ids, Integers

class Break(IntEnum):
    GAP = -1
    PUNCTUATION = -2
    LINE_BREAK = -3
    DOCUMENT_END = -4
    DOCUMENT_END_UNLESS_EMPTY = -5
    PARAGRAPH_LINE_BREAK = -6
    PART_END = -7
    PART_END_UNLESS_EMPTY = -8
    SEPARATOR = -9

@final
class Assembler:
    def __init__(self, punctuation_is_gap: bool, after_word: bool) -> None: ...
    def assemble(
        self, stream: Ids, final_ids: Ids, out: Ids, origins: Ids | None
    ) -> tuple[int, Integers]: ...

def find_first_word(stream: Ids, final_ids: Ids) -> int: ...

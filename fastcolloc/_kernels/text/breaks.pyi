from enum import IntEnum
from typing import final

from ..._util.aliases import Ids, Integers

class Break(IntEnum):
    GAP = -1
    PUNCTUATION = -2
    LINE_BREAK = -3
    DOCUMENT_END = -4

@final
class Assembler:
    def __init__(self, punctuation_is_gap: bool, blank_line_ends_document: bool) -> None: ...
    def assemble(self, stream: Ids, renumber: Ids) -> tuple[Ids, Integers]: ...

from enum import IntEnum

from ..._util.aliases import Integers

class Mark(IntEnum):
    BLANK = 0
    SENTENCE_START = 1
    SENTENCE_END = 2
    BLOCK = 3
    TAG = 4
    COMMENT = 5
    COLUMNS = 6
    MULTIWORD = 7

def find_document_ends(
    marks: Integers, n_tokens: int, in_sentence: bool, has_tokens: bool
) -> tuple[Integers, bool, bool]: ...

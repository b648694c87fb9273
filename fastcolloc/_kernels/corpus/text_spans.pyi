from typing import final

from ..._util.aliases import Array, Bytes, Integers

LENGTH_TO_NEXT: int

@final
class TextSpans:
    def __init__(
        self, data: Bytes, bounds: Integers, starts: Array, lengths: Array, offsets: Integers
    ) -> None: ...
    def locate(self, firsts: Integers, lasts: Integers) -> tuple[Integers, Integers]: ...
    def is_valid(self, first_document: int, last_document: int) -> bool: ...

def gather_with_single_spaces(
    data: Bytes, starts: Integers, ends: Integers
) -> tuple[Bytes, Integers]: ...

from typing import final

from ..._util.aliases import Bytes, Integers

@final
class Replacer:
    def __init__(self, replacements: dict[int, str]) -> None: ...
    def replace(self, text: Bytes, offsets: Integers) -> tuple[Bytes, Integers]: ...

def guard_cells(text: Bytes, offsets: Integers, separator: int) -> tuple[Bytes, Integers]: ...

from typing import final

from ..._util.aliases import Flag, Ids, Integers

@final
class SubpatternKernel:
    def __init__(
        self, n_words: int, subcounts: dict[int, dict[tuple[int, ...], Integers]], stop: Flag
    ) -> None: ...
    def count(
        self, records: Ids, record_bounds: Integers, suffixes: Ids, suffix_bounds: Integers
    ) -> None: ...

from collections.abc import Callable
from typing import final

from ..._util.aliases import Bytes, Ids, Integers
from .word_records import WordRecords

@final
class WordRange:
    def __init__(
        self, sources: list[WordRecords], index: int, allocate: Callable[[int], Bytes]
    ) -> None: ...
    @property
    def rare(self) -> Integers: ...
    @property
    def common(self) -> Integers: ...
    def pick_dividers(self, n_ranges: int) -> tuple[Bytes, int]: ...
    def write(
        self,
        rare_places: Integers,
        common_places: Integers,
        text: Bytes,
        offsets: Integers,
        counts: Integers,
        tag_sizes: Integers | None,
        final_ids: Ids,
    ) -> None: ...

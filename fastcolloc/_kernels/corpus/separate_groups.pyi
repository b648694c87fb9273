from typing import final

from ..._util.aliases import Flag, Ids, Integers

@final
class GroupSeparator:
    def __init__(
        self, ids: Ids, offsets: Integers, n_words: int, min_count: int, stop: Flag
    ) -> None: ...
    def separate(
        self,
        documents: Integers,
        bounds: Integers,
        out: Ids,
        words: Ids,
        counts: Integers,
        word_bounds: Integers,
    ) -> None: ...

def shift_ids(ids: Ids, amount: int) -> None: ...

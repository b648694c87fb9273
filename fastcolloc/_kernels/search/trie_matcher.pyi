from typing import final

from ..._util.aliases import Bytes, Flag, Floats, Ids, Integers
from ..containers.trie import Trie

@final
class TrieMatcher:
    def __init__(
        self, trie: Trie, first_nodes: Ids, longest: int, ids: Ids, offsets: Integers
    ) -> None: ...
    def match(
        self, start: int, end: int, cursors: Integers, neighbours: Ids | None = None
    ) -> None: ...
    def list_matches(
        self, start: int, end: int, labels: Ids, too_short: Bytes | None = None
    ) -> Ids: ...

def compute_entropies(
    words: Ids, bounds: Integers, tally: Integers, out: Floats, stop: Flag
) -> None: ...

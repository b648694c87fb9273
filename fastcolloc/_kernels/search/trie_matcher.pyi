from typing import final

from ..._util.aliases import Bytes, Flag, Floats, Ids, Integers
from ..containers.trie import Trie

@final
class Matcher:
    def __init__(
        self, trie: Trie, first_nodes: Ids, shapes: Bytes, ids: Ids, offsets: Integers
    ) -> None: ...
    def sweep(
        self, start: int, end: int, cursors: Integers, neighbours: Ids | None = None
    ) -> None: ...

def entropies(words: Ids, bounds: Integers, tally: Integers, out: Floats, stop: Flag) -> None: ...

from collections.abc import Callable
from typing import TypeVar, final

from ..._util.aliases import Array, Bytes, Ids
from ..containers.word_table import WordTable

_Stored = TypeVar("_Stored")

@final
class Scanner:
    def __init__(
        self,
        tokenizer: str,
        keep_punctuation: bool,
        use_vectors: bool = ...,
        *,
        keeps_places: bool = ...,
        part_end: int = ...,
    ) -> None: ...
    @property
    def words(self) -> WordTable: ...
    def scan(
        self, padded: Bytes, line_feed: int, stop: Ids, store: Callable[[Array], _Stored]
    ) -> list[_Stored]: ...

def cut_between_tokens(
    tokenizer: str, data: bytes | bytearray, start: int, *, for_splitter: bool = ...
) -> int: ...

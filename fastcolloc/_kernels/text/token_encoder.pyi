from collections.abc import Callable, Iterable, Iterator
from typing import final

from ..._util.aliases import Bytes, Ids, Integers, Token
from ..containers.word_table import WordTable

@final
class TokenEncoder:
    def __init__(
        self,
        as_tokens: Callable[[object, int], Iterable[object]],
        as_token: Callable[[object, int], Token],
        reads_tags: bool = True,
    ) -> None: ...
    @property
    def words(self) -> WordTable: ...
    def encode(self, tokens: Iterable[object]) -> Ids: ...
    def encode_documents(self, documents: Iterator[object], at_least: int) -> Ids: ...
    def encode_spans(
        self, text: Bytes, starts: Integers, ends: Integers, tag_sizes: Integers | None
    ) -> Ids: ...
    def suffix_lengths(self) -> Integers | None: ...

def decode(text: Bytes, starts: Integers, ends: Integers) -> list[str]: ...

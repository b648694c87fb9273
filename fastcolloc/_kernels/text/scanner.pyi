from typing import final

from ..._util.aliases import Ids
from ..containers.word_table import WordTable
from .breaks import Break

def last_cut(text: str, *, whitespace_only: bool) -> int: ...

@final
class Tokenizer:
    def __init__(self, whitespace_only: bool, keep_punctuation: bool) -> None: ...
    @property
    def words(self) -> WordTable: ...
    def encode(self, items: tuple[str | Break, ...], newline: int) -> Ids: ...

from typing import final

from .._typing import Ids
from .breaks import Break
from .word_table import WordTable

def last_cut(text: str, *, whitespace_only: bool) -> int: ...

@final
class Tokenizer:
    def __init__(self, whitespace_only: bool, keep_punctuation: bool) -> None: ...
    @property
    def words(self) -> WordTable: ...
    def encode(self, items: tuple[str | Break, ...], newline: int) -> Ids: ...

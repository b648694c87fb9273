from typing import final

from ..._util.aliases import Bytes, Ids, Integers
from ..corpus.text_spans import TextSpans

@final
class SpellingCounter:
    def __init__(self, spans: TextSpans, lengths: Ids) -> None: ...
    def add(self, matches: Ids, origin: int) -> None: ...

def pick_commonest(
    counters: list[SpellingCounter], counts: Integers, plain: Bytes, plain_offsets: Integers
) -> tuple[Bytes, Integers]: ...

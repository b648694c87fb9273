from ..._util.aliases import Bytes, Ids, Integers
from ..corpus.text_spans import TextSpans

def measure_plain_runs(
    spans: TextSpans, ids: Ids, words: Bytes, word_offsets: Integers, start: int, end: int
) -> Bytes: ...

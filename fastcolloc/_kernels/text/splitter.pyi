from ..._util.aliases import Bytes

ABBREVIATIONS: str
BEFORE_NUMBERS: str

def mark_parts(padded: Bytes, part: str, at_blank_lines: bool, inside_tokens: bool) -> Bytes: ...

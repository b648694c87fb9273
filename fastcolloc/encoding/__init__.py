"""Text and tokens to word ids."""

from ._encode import Encoded, encode
from ._inputs import is_missing, iterate_documents, iterate_texts
from ._pieces import (
    JOB_SIZE,
    LONGEST_LINE,
    LONGEST_TOKEN,
    Piece,
    RunningText,
    Texts,
    Tokens,
    line_batches,
)
from ._sinks import FileSink, MemorySink, Sink, open_sink
from ._spellings import NumberSpellings, Spellings, merge_spellings, number_by_count, read_spellings
from ._tokenizers import BadTaggedToken, TextOptions, Tokenizer, is_punctuation, parse_text_options
from ._tokens import check_document, collect_spellings, refuse_text, spell_tokens

__all__ = [
    "JOB_SIZE",
    "LONGEST_LINE",
    "LONGEST_TOKEN",
    "BadTaggedToken",
    "Encoded",
    "FileSink",
    "MemorySink",
    "NumberSpellings",
    "Piece",
    "RunningText",
    "Sink",
    "Spellings",
    "TextOptions",
    "Texts",
    "Tokenizer",
    "Tokens",
    "check_document",
    "collect_spellings",
    "encode",
    "is_missing",
    "is_punctuation",
    "iterate_documents",
    "iterate_texts",
    "line_batches",
    "merge_spellings",
    "number_by_count",
    "open_sink",
    "parse_text_options",
    "read_spellings",
    "refuse_text",
    "spell_tokens",
]

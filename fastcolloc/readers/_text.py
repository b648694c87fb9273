"""Plain text, and text of `form/TAG` tokens."""

import sys
from collections.abc import Callable, Iterable, Iterator
from functools import partial

import numpy as np

from .._kernels.formats.tagged import split_morphemes
from .._kernels.text.text_buffers import PADDING
from .._util.aliases import Bytes
from ..encoding import (
    LONGEST_TOKEN,
    BadTaggedToken,
    RunningText,
    choose_text_cut,
    cut_text,
    long_token_error,
)
from ._blocks import Block, blocks_of, read_lines
from ._options import ReadOptions
from ._sources import File


def read_piece(file: File, options: ReadOptions) -> RunningText:
    def list_blocks() -> Iterator[Callable[[], Bytes]]:
        cut, explain = choose_text_cut(options.text), partial(long_token_error, file.name)
        for block in blocks_of(file, options.codec, cut, longest=LONGEST_TOKEN, explain=explain):
            yield partial(_read_morphemes, block, options) if options.joiner else block.read_padded

    return RunningText(list_blocks(), options.document, file.name, on_workers=file.is_local)


def _read_morphemes(block: Block, options: ReadOptions) -> Bytes:
    assert options.joiner is not None
    padded = block.read_padded()
    split_morphemes(padded[:-PADDING], (options.separator or "/").encode(), ord(options.joiner))
    return padded


def read_extracted_text(
    extract: Callable[[File, ReadOptions], Iterable[str]], file: File, options: ReadOptions
) -> RunningText:
    """What `extract` finds in a file, as if that were the file. It gives chunks of any size."""
    chunks = map(str.encode, extract(file, options))
    blocks = (padded.view for padded in cut_text(chunks, options.text, file.name))
    # The parsers need the GIL, so threads would only take it from each other.
    return RunningText(blocks, options.document, file.name)


def _split_line(line: str, options: ReadOptions) -> list[str]:
    text = np.frombuffer(bytearray(line.encode()), np.uint8)
    if options.joiner:
        split_morphemes(text, (options.separator or "/").encode(), ord(options.joiner))
    return text.tobytes().decode().split()


def locate_bad_token(
    error: BadTaggedToken, files: Iterable[File], options: ReadOptions
) -> ValueError:
    """The error with its file and line. Tags are split off only once all has been read."""
    suspects = []
    for file in files:
        if not file.can_be_read_again:
            suspects.append(file)
            continue
        for number, line in enumerate(read_lines(file, options.codec, sys.maxsize), 1):
            if error.token in line and error.token in _split_line(line, options):
                return file.error(number, error.args[0])
    return suspects[0].error(None, *error.args) if len(suspects) == 1 else ValueError(*error.args)

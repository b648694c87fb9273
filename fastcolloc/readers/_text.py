"""Plain text, and text of `form/TAG` tokens."""

import sys
from collections.abc import Callable, Iterable, Iterator
from functools import partial

from .._util.aliases import Bytes
from ..encoding import LONGEST_TOKEN, BadTaggedToken, RunningText, choose_text_cut, long_token_error
from ._blocks import blocks_of, read_lines
from ._options import ReadOptions
from ._sources import File


def read_piece(file: File, options: ReadOptions) -> RunningText:
    def list_blocks() -> Iterator[Callable[[], Bytes]]:
        cut, explain = choose_text_cut(options.text), partial(long_token_error, file.name)
        for block in blocks_of(file, options.codec, cut, longest=LONGEST_TOKEN, explain=explain):
            yield block.read_padded

    return RunningText(list_blocks(), options.document, file.name, on_workers=file.is_local)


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
            if error.token in line and error.token in line.split():
                return file.error(number, error.args[0])
    return suspects[0].error(None, *error.args) if len(suspects) == 1 else ValueError(*error.args)

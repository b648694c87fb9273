"""Plain text, and text of `form/TAG` tokens."""

import sys
from collections.abc import Iterable

from ..encoding import BadTaggedToken, RunningText
from ._decode import read_chunks, read_lines
from ._options import ReadOptions
from ._sources import File


def read_piece(file: File, options: ReadOptions) -> RunningText:
    return RunningText(read_chunks(file, options.codec), options.document, file.name)


def located(error: BadTaggedToken, files: Iterable[File], options: ReadOptions) -> ValueError:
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

"""Plain text."""

import io
from collections.abc import Iterator

import fsspec

from ..corpus import _pieces


def chunks_of(path: str, encoding: str) -> Iterator[str]:
    """The text of a file, with every kind of line end as "\\n"."""
    try:
        with (
            open(path, "rb") as raw,
            fsspec.compression.compr[fsspec.utils.infer_compression(path)](raw, mode="rb") as data,
            io.TextIOWrapper(data, encoding) as text,
        ):
            while chunk := text.read(_pieces.JOB_SIZE):
                yield chunk
    except UnicodeError as error:
        raise ValueError(
            f"{path} is not {encoding} text ({error}). Name its encoding with encoding=, "
            "such as 'cp949', 'cp1252' or 'utf-16'"
        ) from error

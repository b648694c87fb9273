"""Parquet."""

import io
from collections.abc import Iterator
from typing import Any

from .._util import checks
from ..encoding import Texts, Tokens
from ._cells import cells_to_piece, find_column, is_token_list, no_such_column
from ._decode import decompressed
from ._options import ReadOptions
from ._sources import File

_ROWS_AT_A_TIME = 1024
_BYTES_AT_A_TIME = 1 << 20


def read_piece(file: File, options: ReadOptions) -> Texts | Tokens:
    return cells_to_piece(_cells(file, options.column), file)


def _cells(file: File, column: str | int | None) -> Iterator[Any]:
    arrow = checks.import_extra("pyarrow", "frames")
    parquet = checks.import_extra("pyarrow.parquet", "frames")
    with decompressed(file) as stream:
        # Parquet's index is at its end, to which a compressed file is a long way.
        if stream.seekable():
            stream.seek(0)
        if (head := stream.read(4)) not in (b"PAR1", b"PARE"):
            raise file.error(None, f"it is damaged, or is no Parquet file (it starts {head!r})")
        seekable = stream if stream.seekable() else io.BytesIO(head + stream.read())
        try:
            table = parquet.ParquetFile(seekable, buffer_size=_BYTES_AT_A_TIME, pre_buffer=False)
            names = table.schema_arrow.names
            place = find_column(column, names, file, None) if isinstance(column, str) else None
            if place is None:
                raise no_such_column(column, names, file)
            name, n_rows = names[place], 0
            for batch in table.iter_batches(_ROWS_AT_A_TIME, columns=[name], use_threads=False):
                for cell in batch.column(name).to_pylist():
                    n_rows += 1
                    if not (cell is None or type(cell) is str or is_token_list(cell)):
                        raise file.error(
                            None,
                            f"row {n_rows} of the column {name!r} holds {checks.describe(cell)}, "
                            "which is no text or token list",
                        )
                    yield cell or ""
        except (arrow.ArrowException, OSError, UnicodeError) as error:
            if isinstance(error, MemoryError):
                raise
            raise file.error(None, f"it is damaged, or is no Parquet file ({error})") from error

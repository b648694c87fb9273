"""Parquet, which pyarrow decodes."""

import io
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from .._kernels.text.packed_words import gather
from .._util import checks
from .._util.errors import Message
from ..encoding import Batches, TextBatch, TokenBatch, get_block_size
from ._arrow_lists import BadCell, convert_lists, convert_strings, is_list, make_token_batch, unwrap
from ._cells import LISTS_ARE_NO_TEXT, NO_CELLS, CellReader, Cells
from ._columns import find_column, report_missing_column, split_nested_name
from ._decode import decompressed, find_compression
from ._options import ReadOptions
from ._sources import File
from ._turns import Step, Turns, make_tasks

_BYTES_AT_A_TIME = 1 << 20
# A column that repeats its values is far larger in memory than its size in the file says.
_MOST_ROWS_AT_A_TIME = 1 << 13
# A thread reads a row group for itself up to this many times the rows of a batch. Larger groups
# are decoded by one thread at a time, since pyarrow cannot start in the middle of one.
_MOST_BATCHES_A_TASK = 16


class _Part(NamedTuple):
    first_row: int
    # Returns a pyarrow table or record batch.
    read: Callable[[], Any]


def read_piece(file: File, options: ReadOptions) -> Batches:
    reader = _Reader(file, options)
    tasks = make_tasks(reader.parse, reader.divide())
    return Batches(tasks, file.name, on_workers=file.is_local)


class _Reader:
    def __init__(self, file: File, options: ReadOptions) -> None:
        self._file, self._options = file, options
        # For each column, its name and those of the fields that lead into it.
        self._paths: list[list[str]] = []
        self._cell_reader = CellReader(options)

    def divide(self) -> Iterator[_Part]:
        import pyarrow.parquet

        file = self._file
        open_table = partial(
            pyarrow.parquet.ParquetFile, buffer_size=_BYTES_AT_A_TIME, pre_buffer=False
        )

        def read_groups(groups: list[int]) -> Any:
            with file.open() as stream:
                own_table = open_table(stream, metadata=metadata)
                return own_table.read_row_groups(groups, names, use_threads=False)

        with decompressed(file) as stream:
            # Parquet's index is at its end, to which a compressed file is a long way.
            if stream.seekable():
                stream.seek(0)
            if (head := stream.read(4)) not in (b"PAR1", b"PARE"):
                raise file.error(None, f"it is damaged, or is no Parquet file (it starts {head!r})")
            seekable = stream if stream.seekable() else io.BytesIO(head + stream.read())
            with self._explaining_damage():
                table = open_table(seekable)
                metadata, first_row = table.metadata, 0
                self._paths = self._find_paths(list(table.schema_arrow))
                names = list(dict.fromkeys(map(".".join, self._paths)))
                leaves = _find_leaves(table.schema, names)
                reopens = file.is_local and not find_compression(file)
                for groups, n_rows, batch_size in _gather_row_groups(metadata, leaves):
                    if reopens and n_rows <= _MOST_BATCHES_A_TASK * batch_size:
                        yield _Part(first_row, partial(read_groups, groups))
                        first_row += n_rows
                        continue
                    for batch in table.iter_batches(batch_size, groups, names, use_threads=False):
                        yield _Part(first_row, partial(_identity, batch))
                        first_row += len(batch)

    def parse(self, part: _Part | None, turns: Turns) -> TextBatch | TokenBatch:
        cells, end_row = NO_CELLS, 0
        if part is not None:
            with self._explaining_damage():
                rows = part.read()
                arrays = [_follow_path(rows, path) for path in self._paths]
                if any(map(is_list, arrays)):
                    if self._options.cells == "text":
                        raise self._file.error(None, LISTS_ARE_NO_TEXT)
                    return make_token_batch(self._convert(convert_lists, arrays, part))
                cells = _interleave(self._convert(convert_strings, arrays, part))
            end_row = part.first_row + len(rows)
        with turns.take(Step.AFTER_PARSING):
            cells = self._cell_reader.release(cells, is_last=part is None)

        def report(cell: int, cause: str) -> ValueError:
            row = end_row + cell // len(self._paths) + 1
            return self._file.error(None, Message(f"in row {row}, ", cause))

        return self._cell_reader.make_batch(cells, report)

    def _convert(self, convert: Callable[[Any], Any], arrays: list[Any], part: _Part) -> list[Any]:
        converted = []
        for array, path in zip(arrays, self._paths, strict=True):
            try:
                converted.append(convert(array))
            except BadCell as error:
                (row,) = error.args
                value = array[row].as_py()
                remark = "which is no text or token list"
                if isinstance(value, str):
                    remark = "but another column holds token lists"
                raise self._file.error(
                    None,
                    f"row {part.first_row + row + 1} of the column {'.'.join(path)!r} holds "
                    f"{checks.describe(value)}, {remark}",
                ) from None
        return converted

    def _find_paths(self, fields: list[Any]) -> list[list[str]]:
        paths = []
        for column in self._options.columns or [None]:
            path = _find_path(column, fields, self._file) if isinstance(column, str) else None
            if path is None:
                raise report_missing_column(column, list(_list_names(fields)), self._file)
            paths.append(path)
        return paths

    @contextmanager
    def _explaining_damage(self) -> Iterator[None]:
        import pyarrow

        try:
            yield
        except (pyarrow.ArrowException, OSError, UnicodeError, OverflowError) as error:
            if isinstance(error, MemoryError):
                raise
            cause = f"it is damaged, or is no Parquet file ({error})"
            raise self._file.error(None, cause) from error


def _identity(value: Any) -> Any:
    return value


def _list_fields(field: Any) -> list[Any]:
    """Those inside a struct; none for another type."""
    import pyarrow

    return list(field.type) if pyarrow.types.is_struct(field.type) else []


def _list_names(fields: list[Any]) -> Iterator[str]:
    for field in fields:
        inner = [f"{field.name}.{name}" for name in _list_names(_list_fields(field))]
        yield from inner or [field.name]


def _find_path(column: str, fields: list[Any], file: File) -> list[str] | None:
    names = [field.name for field in fields]
    if (place := find_column(column, names, file, None)) is not None:
        return [names[place]]
    for outer, inner in split_nested_name(column):
        place = find_column(outer, names, file, None)
        if place is not None and (path := _find_path(inner, _list_fields(fields[place]), file)):
            return [names[place], *path]
    return None


def _find_leaves(schema: Any, names: list[str]) -> list[int]:
    """The stored columns that make up the named ones."""
    prefixes = tuple(f"{name}." for name in names)
    return [i for i in range(len(schema)) if f"{schema.column(i).path}.".startswith(prefixes)]


def _gather_row_groups(metadata: Any, leaves: list[int]) -> Iterator[tuple[list[int], int, int]]:
    """Runs of row groups that fill a batch, with their rows and the rows that a batch has."""
    groups, n_rows, n_bytes = [], 0, 0
    for index in range(metadata.num_row_groups):
        group = metadata.row_group(index)
        groups.append(index)
        n_rows += group.num_rows
        n_bytes += sum(group.column(leaf).total_uncompressed_size for leaf in leaves)
        batch_size = min(max(get_block_size() * n_rows // max(n_bytes, 1), 1), _MOST_ROWS_AT_A_TIME)
        if n_rows >= batch_size or index == metadata.num_row_groups - 1:
            yield groups, n_rows, batch_size
            groups, n_rows, n_bytes = [], 0, 0


def _follow_path(rows: Any, path: list[str]) -> Any:
    import pyarrow

    array = rows.column(path[0])
    if isinstance(array, pyarrow.ChunkedArray):
        array = array.chunk(0) if array.num_chunks == 1 else array.combine_chunks()
    for name in path[1:]:
        # Unlike `field`, `flatten` makes the fields of a null null too.
        array = array.flatten()[array.type.get_field_index(name)]
    return unwrap(array)


def _interleave(columns: list[Cells]) -> Cells:
    """The cells row by row."""
    if len(columns) == 1:
        return columns[0]
    shifts = np.cumsum([0, *(len(text) for text, _ in columns[:-1])])
    offsets = np.stack([offsets for _, offsets in columns], axis=1) + shifts
    text = np.concatenate([text for text, _ in columns])
    return Cells(*gather(text, offsets[:-1].ravel(), offsets[1:].ravel()))

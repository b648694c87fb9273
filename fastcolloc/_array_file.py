"""The file of arrays in which everything is saved. docs/file-format.md defines it."""

import errno
import json
import math
import mmap
import os
import struct
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any, BinaryIO

import numpy as np
from numpy.typing import DTypeLike

from ._util.aliases import Array
from ._util.arrays import blocks
from ._util.files import PathLike, check_path, replacing
from ._util.workers import Workers

VERSION = 1
_MAGIC = b"\x89fastcolloc\r\n\x1a\n\0"
# Magic, version, the header's checksum, and the sizes of the body and of the header.
_PREAMBLE = struct.Struct("<16sIIQQ24s")
_ALIGNMENT = 64
_CHECKED_BYTES = 1 << 24
_DTYPES = ("|u1", "<i4", "<i8", "<f8")


class Writer:
    """Writes arrays one after another. An array may come in pieces."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._arrays: dict[str, dict[str, Any]] = {}
        self._checksums: list[int] = []
        self._size = 0
        file.write(bytes(_PREAMBLE.size))

    def append(self, name: str, array: Array) -> None:
        """Start an array, or add rows to the last one."""
        dtype = array.dtype.newbyteorder("<")
        if name not in self._arrays:
            self._write(bytes(-self._size % _ALIGNMENT))
            shape = [0, *array.shape[1:]]
            self._arrays[name] = {"dtype": dtype.str, "shape": shape, "offset": self._size}
        assert name == next(reversed(self._arrays))
        assert dtype.str == self._arrays[name]["dtype"] in _DTYPES
        self._arrays[name]["shape"][0] += len(array)
        for block in blocks(len(array)):
            self._write(np.ascontiguousarray(array[block], dtype).reshape(-1).view(np.uint8).data)

    def finish(self, kind: str, attributes: Mapping[str, Any]) -> None:
        contents = {"kind": kind, "attributes": attributes, "arrays": self._arrays}
        header = json.dumps(contents | {"checksums": self._checksums}, allow_nan=False).encode()
        self._file.write(header)
        self._file.seek(0)
        fields = _MAGIC, VERSION, zlib.crc32(header), self._size, len(header), b""
        self._file.write(_PREAMBLE.pack(*fields))

    def _write(self, data: bytes | memoryview) -> None:
        self._file.write(data)
        while len(data):
            if self._size % _CHECKED_BYTES == 0:
                self._checksums.append(0)
            part = data[: _CHECKED_BYTES - self._size % _CHECKED_BYTES]
            self._checksums[-1] = zlib.crc32(part, self._checksums[-1])
            self._size += len(part)
            data = data[len(part) :]


@contextmanager
def writing(path: PathLike) -> Iterator[Writer]:
    """A writer whose file replaces `path` once the block has finished it."""
    _refuse_foreign(check_path("path", path))
    with replacing(path) as file:
        yield Writer(file)
        _refuse_foreign(check_path("path", path))


def write(
    path: PathLike, kind: str, attributes: Mapping[str, Any], arrays: Mapping[str, Array | None]
) -> None:
    """Save arrays of uint8, int32, int64 or float64, and attributes that JSON can hold."""
    with writing(path) as writer:
        for name, array in arrays.items():
            if array is not None:
                writer.append(name, array)
        writer.finish(kind, attributes)


def is_ours(path: PathLike) -> bool:
    if not os.path.isfile(path):
        return False
    with open(path, "rb") as file:
        return file.read(len(_MAGIC)) == _MAGIC


class ArrayFile:
    """A mapped file. Opening checks the header and the sizes; `verify` checks the bytes.

    A file can be forged, checksums and all. So whoever reads one also `require`s whatever a
    kernel will rely on.
    """

    def __init__(self, path: PathLike) -> None:
        self.path = check_path("path", path)
        if not os.path.exists(self.path):
            raise FileNotFoundError(f"{self.path} does not exist. Check the path")
        if not is_ours(self.path):
            raise ValueError(
                f"{self.path} was not saved by fastcolloc, or its start is damaged. "
                "For a file of text use fc.read"
            )
        mapped = _mapped(self.path)
        self.require(len(mapped) >= _PREAMBLE.size, "it is cut short")
        _, version, checksum, body_size, header_size, zeros = _PREAMBLE.unpack_from(mapped)
        if version > VERSION:
            raise ValueError(
                f"{self.path} has format version {version}, and this fastcolloc reads up to "
                f"{VERSION}. Upgrade fastcolloc"
            )
        self.require(version > 0 and not any(zeros), "its first bytes are altered")
        size = _PREAMBLE.size + body_size + header_size
        self.require(len(mapped) == size, f"it has {len(mapped):,} bytes instead of {size:,}")
        self._body, header = (
            mapped[_PREAMBLE.size : size - header_size],
            mapped[size - header_size :],
        )
        self.require(zlib.crc32(header) == checksum, "its header is altered")
        with self.parsing():
            contents = json.loads(bytes(header))
            self.kind = str(contents["kind"])
            self.attributes: dict[str, Any] = dict(contents["attributes"])
            self._checksums = list(contents["checksums"])
            self._arrays = {name: self._view(**entry) for name, entry in contents["arrays"].items()}

    def __contains__(self, name: str) -> bool:
        return name in self._arrays

    def array(
        self, name: str, dtypes: DTypeLike | list[DTypeLike], shape: Iterable[int | None] = (None,)
    ) -> Array:
        """A read-only array, which must have this type and shape; None is any size."""
        self.require(name in self, f"it lacks the array {name!r}")
        array, shape = self._arrays[name], tuple(shape)
        fits = len(shape) == array.ndim and all(
            map(lambda a, b: a in (None, b), shape, array.shape)
        )
        allowed = dtypes if isinstance(dtypes, list) else [dtypes]
        self.require(fits and array.dtype in allowed, f"{name!r} has the wrong shape or type")
        return array

    def offsets(self, name: str, end: int, n_items: int | None = None) -> Array:
        """An array that must rise from 0 to `end`."""
        offsets = self.array(name, np.int64, [None if n_items is None else n_items + 1])
        rises = len(offsets) and offsets[0] == 0 and (offsets[1:] >= offsets[:-1]).all()
        self.require(rises and offsets[-1] == end, f"{name!r} does not rise from 0 to {end:,}")
        return offsets

    def verify(self) -> None:
        parts = [self._body[block] for block in blocks(len(self._body), _CHECKED_BYTES)]
        with Workers(size=len(self._body) // 64) as workers:
            found = list(workers.map(zlib.crc32, parts))
        self.require(found == self._checksums, "its contents are altered")

    def require(self, condition: object, otherwise: str) -> None:
        if not condition:
            raise DamagedFileError(
                f"{self.path} is damaged: {otherwise}. Restore it from a copy, or make it again"
            )

    @contextmanager
    def parsing(self) -> Iterator[None]:
        """Report whatever goes wrong with values from the header as damage."""
        try:
            yield
        except DamagedFileError:
            raise
        except (
            ArithmeticError,
            AttributeError,
            LookupError,
            RecursionError,
            TypeError,
            ValueError,
        ) as error:
            self.require(False, f"it holds a value that makes no sense ({error})")

    def _view(self, dtype: str, shape: list[int], offset: int) -> Array:
        whole_numbers = all(type(number) is int and number >= 0 for number in [*shape, offset])
        valid = dtype in _DTYPES and whole_numbers and 1 <= len(shape) <= 2
        self.require(valid and offset % _ALIGNMENT == 0, "an array is described wrongly")
        array = np.frombuffer(self._body, dtype, math.prod(shape), offset).reshape(shape)
        return array.astype(array.dtype.newbyteorder("="), copy=False)


class DamagedFileError(ValueError):
    """A saved file is cut short or altered."""


def _mapped(path: str) -> memoryview:
    with open(path, "rb") as file:
        try:
            return memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ))
        except OSError as error:
            if error.errno != errno.ENOMEM:
                raise
            raise MemoryError(f"no room to map {path}. Raise the process's limits") from error


def _refuse_foreign(path: str) -> None:
    holds_nothing = not os.path.exists(path) or (os.path.isfile(path) and not os.path.getsize(path))
    if not (holds_nothing or is_ours(path)):
        raise FileExistsError(
            f"{path} exists and was not saved by fastcolloc, so it is left as it is. "
            "Choose another path, or remove it yourself"
        )

"""Writes a file whole or not at all, and compresses it where its name says so."""

import importlib
import os
import secrets
import shutil
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from types import ModuleType
from typing import Any, BinaryIO, TypeAlias

from . import checks

PathLike: TypeAlias = str | os.PathLike[str]

# The module for each extension. They are imported when needed: some builds of Python lack one.
COMPRESSIONS = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma", ".zst": "zstd"}


def import_compression(name: str) -> ModuleType:
    """One of the modules in COMPRESSIONS."""
    if name != "zstd":
        return importlib.import_module(name)
    if sys.version_info >= (3, 14):
        return importlib.import_module("compression.zstd")
    return checks.import_extra("backports.zstd", "zstd")


def check_path(name: str, path: object) -> str:
    """The argument `name` as a path, with ~ expanded."""
    if not isinstance(path, str | os.PathLike):
        raise TypeError(f"{name} must be the path of a file; found {checks.describe(path)}")
    return os.path.expanduser(os.fsdecode(path))


def split_extensions(path: str) -> tuple[str, str]:
    """The extensions of a file's format and of its compression, in lower case; "" for none."""
    stem, last = os.path.splitext(path.lower())
    return (os.path.splitext(stem)[1], last) if last in COMPRESSIONS else (last, "")


def choose_compressor(path: str) -> Callable[[Any], Any]:
    """A function that compresses some bytes as the name says, or leaves them as they are.

    Pieces that are compressed apart, by several threads, make one valid file end to end.
    """
    if not (compression := split_extensions(path)[1]):
        return lambda piece: piece
    compress: Callable[..., bytes] = import_compression(COMPRESSIONS[compression]).compress
    return partial(compress, compresslevel=6, mtime=0) if compression == ".gz" else compress


def write_pieces(path: PathLike, pieces: Iterable[Any]) -> None:
    """Replace a file with some bytes. The disk works while the next pieces are made."""
    with replacing(path) as file:
        start = 0
        for piece in pieces:
            size = file.write(piece)
            if hasattr(os, "posix_fadvise") and file.seekable():
                # For pages that are not yet on the disk, this advice only starts writing them.
                with suppress(OSError):
                    os.posix_fadvise(file.fileno(), start, size, os.POSIX_FADV_DONTNEED)
            start += size


@contextmanager
def open_output(path: PathLike) -> Iterator[BinaryIO]:
    """As `replacing`, but what is written is compressed if the name says so."""
    path = check_path("path", path)
    compression = split_extensions(path)[1]
    with replacing(path) as file:
        if not compression:
            yield file
            return
        module = import_compression(COMPRESSIONS[compression])
        if compression == ".gz":
            # Or gzip would record the draft's name, and take its slowest level.
            compressed = module.GzipFile(os.path.basename(path), "wb", 6, file)
        else:
            compressed = module.open(file, "wb")
        with compressed:
            yield compressed


@contextmanager
def replacing(path: PathLike) -> Iterator[BinaryIO]:
    """A new file that takes the place of `path`, in one step, if the block succeeds."""
    path = check_path("path", path)
    if os.path.exists(path) and not os.path.isfile(path):
        # A pipe or a device cannot be replaced. For a folder, this raises the right error.
        with open(path, "wb") as stream:
            yield stream
        return
    target = os.path.realpath(path)
    folder = os.path.dirname(target)
    if not os.path.isdir(folder):
        raise FileNotFoundError(f"cannot write {path}: there is no folder {folder}. Make it first")
    draft = os.path.join(folder, f".fastcolloc-{secrets.token_hex(8)}.tmp")
    try:
        with open(draft, "x+b") as file:
            with suppress(FileNotFoundError):
                shutil.copymode(target, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        os.replace(draft, target)
    except OSError as error:
        if error.filename == draft:
            error.filename = path
        raise
    finally:
        with suppress(OSError):
            os.remove(draft)

"""Writes a file whole, or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import BinaryIO, TypeAlias

from . import checks

PathLike: TypeAlias = str | os.PathLike[str]


def path_of(name: str, path: object) -> str:
    """The argument `name` as a path, with ~ expanded."""
    if not isinstance(path, str | os.PathLike):
        raise TypeError(f"{name} must be the path of a file; found {checks.describe(path)}")
    return os.path.expanduser(os.fsdecode(path))


@contextmanager
def replacing(path: PathLike) -> Iterator[BinaryIO]:
    """A new file that takes the place of `path`, in one step, if the block succeeds."""
    path = path_of("path", path)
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
        with open(draft, "xb") as file:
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

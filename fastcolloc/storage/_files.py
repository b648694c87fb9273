"""`save` and `load`, and the kinds of file that they know."""

from collections.abc import Callable
from typing import Any, TypeVar

from .._util import checks
from .._util.files import PathLike
from ._array_file import ArrayFile, write_record
from ._storable import Storable, restore

_CLASSES: dict[str, type[Storable]] = {}

_Class = TypeVar("_Class", bound=type[Storable])


def saved_as(kind: str) -> Callable[[_Class], _Class]:
    """Let `save` and `load` take a class, whose files have this kind in their header."""

    def register(cls: _Class) -> _Class:
        _CLASSES[kind] = cls
        return cls

    return register


def save(thing: Storable, path: PathLike) -> None:
    """Save to one file, atomically: whatever happens, `path` holds the old thing or the new.

    Parameters
    ----------
    thing : Corpus, NgramCounts, PairCounts or PhraseMerger
    path : path
        A file that exists is replaced only if fastcolloc saved it, or it is empty.

    Examples
    --------
    >>> from fastcolloc import Corpus
    >>> save(Corpus.from_texts(["Ice cream"]), "corpus.fc")
    >>> load("corpus.fc")[0]
    ['ice', 'cream']
    """
    for kind, cls in _CLASSES.items():
        if isinstance(thing, cls):
            write_record(path, kind, thing._to_record())
            return
    raise TypeError(
        "thing must be a Corpus, NgramCounts, PairCounts or PhraseMerger; found "
        f"{checks.describe(thing)}. The call is save(thing, path); a Ranking has to_csv"
    )


def load(path: PathLike) -> Any:
    """Open what `save` wrote. Its arrays are mapped from the file, not read into memory.

    A file that is cut short or altered raises ValueError. A corpus opens at once, and its
    contents are checked when it is first used.

    Parameters
    ----------
    path : path

    Returns
    -------
    Corpus, NgramCounts, PairCounts or PhraseMerger
    """
    file = ArrayFile(path)
    if file.kind not in _CLASSES:
        raise ValueError(
            f"{file.name} holds {file.kind!r}, which fc.load does not open. For a model of "
            "fastcolloc.compat use that class's load; otherwise upgrade fastcolloc"
        )
    return restore(_CLASSES[file.kind], file)

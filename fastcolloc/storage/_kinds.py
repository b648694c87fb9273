"""Which things can be saved, and who writes and reads each."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from .._array_file import ArrayFile, Writer, writing
from .._util import checks
from .._util.files import PathLike
from ..analysis._phrases import PhraseMerger
from ..corpus import Corpus, _saved
from ..counts import NgramCounts, PairCounts
from . import _tables


def save(thing: Corpus | NgramCounts | PairCounts | PhraseMerger, path: PathLike) -> None:
    """Save to one file, atomically: whatever happens, `path` holds the old thing or the new.

    Parameters
    ----------
    thing : Corpus, NgramCounts, PairCounts or PhraseMerger
    path : path
        A file that exists is replaced only if fastcolloc saved it, or it is empty.

    Examples
    --------
    >>> save(Corpus.from_texts(["Ice cream"]), "corpus.fc")
    >>> load("corpus.fc")[0]
    ['ice', 'cream']
    """
    for name, kind in _KINDS.items():
        if isinstance(thing, kind.type):
            with writing(path) as writer:
                writer.finish(name, kind.write(writer, thing))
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
    if file.kind not in _KINDS:
        raise ValueError(
            f"{file.path} holds {file.kind!r}, which fc.load does not open. For a model of "
            "fastcolloc.compat use that class's load; otherwise upgrade fastcolloc"
        )
    return _KINDS[file.kind].read(file)


def _write_corpus(writer: Writer, corpus: Corpus) -> dict[str, Any]:
    writer.append("ids", corpus.ids)
    writer.append("offsets", corpus.offsets)
    return _saved.write_words_and_sources(writer, corpus.vocabulary, corpus._parts.sources)


def _read_corpus(file: ArrayFile) -> Corpus:
    return Corpus._deferred(partial(_saved.read_corpus, file))


def _write_merger(writer: Writer, merger: PhraseMerger) -> dict[str, Any]:
    for name, array in _saved.spelling_arrays(merger._spellings).items():
        writer.append(name, array)
    writer.append("phrases", merger._phrases)
    return {"policy": merger.policy, "delimiter": merger.delimiter}


def _read_merger(file: ArrayFile) -> PhraseMerger:
    file.verify()
    spellings, phrases = _saved.read_spellings(file), file.array("phrases", np.int32, [None, None])
    with file.parsing():
        policy, delimiter = file.attributes["policy"], file.attributes["delimiter"]
        return PhraseMerger._of(spellings, phrases, policy, delimiter)


class _Kind(NamedTuple):
    type: type
    # Writes the arrays, and returns the header's attributes.
    write: Callable[[Writer, Any], dict[str, Any]]
    read: Callable[[ArrayFile], object]


_KINDS = {
    _saved.KIND: _Kind(Corpus, _write_corpus, _read_corpus),
    "ngram_counts": _Kind(NgramCounts, _tables.write_ngrams, _tables.read_ngrams),
    "pair_counts": _Kind(PairCounts, _tables.write_pairs, _tables.read_pairs),
    "phrase_merger": _Kind(PhraseMerger, _write_merger, _read_merger),
}

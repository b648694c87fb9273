"""How words and corpora lie in a saved file, and what must hold before a kernel sees them."""

import codecs
from typing import Any, NamedTuple

import numpy as np

from .._array_file import ArrayFile, Writer
from .._kernels.count.partition import count_words
from .._util.aliases import Array, Ids, Integers
from .._util.arrays import blocks
from .._util.workers import Workers
from ._spellings import Spellings
from ._vocabulary import Vocabulary

KIND = "corpus"


class Sources(NamedTuple):
    """Documents offsets[i] to offsets[i + 1] come from the file names[i]."""

    names: tuple[str, ...]
    offsets: Integers


class Parts(NamedTuple):
    """All that a corpus consists of."""

    ids: Ids
    offsets: Integers
    vocabulary: Vocabulary
    sources: Sources | None = None


def spelling_arrays(spellings: Spellings) -> dict[str, Array]:
    arrays: dict[str, Array] = {"word_bytes": spellings.text, "word_offsets": spellings.offsets}
    return arrays if spellings.suffixes is None else arrays | {"tag_bytes": spellings.suffixes}


def read_spellings(file: ArrayFile) -> Spellings:
    text = file.array("word_bytes", np.uint8)
    offsets = file.offsets("word_offsets", len(text))
    starts = offsets[offsets < len(text)]
    suffixes = None
    if "tag_bytes" in file:
        suffixes = file.array("tag_bytes", np.int64, [len(offsets) - 1])
        file.require(((suffixes >= 0) & (suffixes <= np.diff(offsets))).all(), "a tag is too long")
        file.require(
            (text[(offsets[1:] - suffixes)[suffixes > 0]] == ord("/")).all(), "a tag has no /"
        )
    with file.parsing():
        codecs.decode(text.data, "utf-8", "surrogatepass")
    file.require((text[starts] & 0xC0 != 0x80).all(), "a word starts inside a character")
    spellings = Spellings(text, offsets, suffixes)
    file.require(len(spellings.table) == len(spellings), "it lists a word twice")
    return spellings


def write_vocabulary(writer: Writer, vocabulary: Vocabulary) -> dict[str, Any]:
    """Returns the attributes for the header."""
    for name, array in spelling_arrays(vocabulary._spellings).items():
        writer.append(name, array)
    writer.append("word_counts", vocabulary.counts)
    return {"fixed_ids": vocabulary._fixed}


def read_vocabulary(file: ArrayFile) -> Vocabulary:
    spellings = read_spellings(file)
    counts = file.array("word_counts", np.int64, [len(spellings)])
    file.require(
        counts.min(initial=0) >= 0 and counts.sum(dtype=float) < 2**62, "a count is absurd"
    )
    return Vocabulary._of(spellings, counts, fixed=bool(file.attributes.get("fixed_ids")))


def write_words_and_sources(
    writer: Writer, vocabulary: Vocabulary, sources: Sources | None
) -> dict[str, Any]:
    """Write what follows a corpus's "ids" and "offsets". Returns the attributes for the header."""
    attributes = write_vocabulary(writer, vocabulary)
    if sources is not None:
        attributes["sources"] = sources.names
        writer.append("source_offsets", sources.offsets)
    return attributes


def read_corpus(file: ArrayFile, vocabulary: Vocabulary | None = None) -> Parts:
    """Given the vocabulary, the file is one just written, and its ids need no check."""
    ids = file.array("ids", np.int32)
    if vocabulary is None:
        file.verify()
        vocabulary = read_vocabulary(file)
        _check_ids(file, ids, vocabulary)
    offsets = file.offsets("offsets", len(ids))
    if (names := file.attributes.get("sources")) is None:
        return Parts(ids, offsets, vocabulary)
    all_text = isinstance(names, list) and all(isinstance(name, str) for name in names)
    file.require(all_text, "its sources are not names")
    sources = Sources(tuple(names), file.offsets("source_offsets", len(offsets) - 1, len(names)))
    return Parts(ids, offsets, vocabulary, sources)


def _check_ids(file: ArrayFile, ids: Ids, vocabulary: Vocabulary) -> None:
    with Workers(size=len(ids)) as workers:

        def tally(stripe: Ids) -> tuple[Integers, int]:
            counts, n_gaps = np.zeros(len(vocabulary), np.int64), 0
            for block in blocks(len(stripe)):
                if not workers.stop[0]:
                    count_words(stripe[block], counts, workers.stop)
                    n_gaps += int(np.count_nonzero(stripe[block] == -1))
            return counts, n_gaps

        tallies = workers.map(tally, np.array_split(ids, workers.count))
        counts, n_gaps = map(sum, zip(*tallies, strict=True))
    agree = np.array_equal(counts, vocabulary.counts) and np.sum(counts) + n_gaps == len(ids)
    file.require(agree, "its ids do not match its vocabulary")

"""Makes a corpus's contents from pieces of text."""

from collections.abc import Iterable

from .._util.arrays import cumulative_offsets
from .._util.files import PathLike
from .._util.workers import Workers
from ..encoding import Piece, TextOptions, encode, open_sink
from ._contents import Contents, Sources, finish_contents
from ._vocabulary import make_vocabulary


def encode_contents(
    pieces: Iterable[Piece],
    options: TextOptions,
    workers: int | None,
    progress: bool | None,
    out: PathLike | None = None,
) -> Contents:
    with Workers(workers, progress) as threads, open_sink(out) as sink:
        encoded = encode(pieces, options, threads, sink)
        vocabulary = make_vocabulary(encoded.words, encoded.counts, fixed=False)
        sources = None
        if encoded.sources and None not in encoded.sources:
            names = tuple(map(str, encoded.sources))
            sources = Sources(names, cumulative_offsets(encoded.n_documents))
        return finish_contents(sink, vocabulary, sources)

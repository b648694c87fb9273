"""The one way in from files."""

import os

from .. import _checks
from ..corpus import Corpus
from ..corpus._pieces import RunningText
from ..corpus._tokenizers import Tokenizer, text_options
from ._text import chunks_of


def read(
    source: str | os.PathLike[str],
    *,
    document: str = "line",
    encoding: str = "utf-8-sig",
    tokenizer: Tokenizer = "words",
    lowercase: bool | None = None,
    punctuation: str = "gap",
    workers: int | None = None,
    progress: bool | None = None,
) -> Corpus:
    """Read a text file, plain or compressed with gzip, bzip2 or xz.

    Parameters
    ----------
    source : path
    document : "line", "paragraph" or "file"
        What a document is. In the last two a line break is white space, and in a file a blank
        line is a gap.
    encoding : str
    tokenizer, lowercase, punctuation, workers, progress
        As in `Corpus.from_texts`.
    """
    options = text_options(tokenizer, lowercase, punctuation)
    _checks.choice("document", document, ("line", "paragraph", "file"))
    path = os.fspath(source)
    if not os.path.exists(path):
        raise FileNotFoundError(
            f"source {path!r} does not exist. Check the path; for text use Corpus.from_texts"
        )
    piece = RunningText(chunks_of(path, encoding), document, path)
    return Corpus._encode([piece], options, workers, progress)

"""What `from_texts` and `from_tokens` take as their first argument."""

import os
from collections.abc import Iterable, Mapping
from typing import Any

from .. import _checks
from ._spellings import refuse_text


def texts_of(texts: object) -> Iterable[Any]:
    if isinstance(texts, str | bytes | Mapping) or not isinstance(texts, Iterable):
        raise TypeError(
            f"texts must be a list of strings, one a document; found {_checks.describe(texts)}. "
            "For one text write [text]; for a file, use fc.read"
        )
    return texts


def documents_of(documents: object) -> Iterable[Any]:
    if isinstance(documents, str | bytes | os.PathLike) or not isinstance(documents, Iterable):
        refuse_text("the corpus", documents)
    return documents

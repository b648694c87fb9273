"""Encodes what scikit-learn hands to a vectorizer: texts, token lists or a corpus."""

from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from typing import Any

from .._util import checks
from ..corpus import Corpus, encode_contents, make_corpus
from ..encoding import (
    TextOptions,
    Tokenizer,
    Tokens,
    iterate_documents,
    make_texts_piece,
    parse_text_options,
)


def encode_documents(
    documents: Any,
    tokenizer: Tokenizer,
    lowercase: bool | None,
    punctuation: str,
    workers: int | None,
    progress: bool | None,
) -> Corpus:
    """Token lists stay as they are, unless `lowercase` is True."""
    if isinstance(documents, Corpus):
        if not lowercase:
            return documents
        documents = iter(documents)
    _refuse_other_shapes(documents)
    options = parse_text_options(tokenizer, lowercase, punctuation, workers)
    documents, are_texts = _peek(documents)
    if are_texts:
        pieces = [make_texts_piece(documents)]
        return make_corpus(encode_contents(pieces, options, workers, progress))
    tokens = Tokens(iterate_documents(documents), verbatim=not lowercase)
    options = TextOptions(tokenizer="whitespace", lowercase=bool(lowercase))
    return make_corpus(encode_contents([tokens], options, workers, progress))


def _refuse_other_shapes(documents: Any) -> None:
    # An array of one column would pass for documents of one long token each.
    is_column = getattr(documents, "shape", ())[1:] == (1,)
    if is_column or hasattr(type(documents), "columns"):
        raise ValueError(
            f"X must be one column of documents; found a 2-D {type(documents).__name__}. Pass "
            "table['text'] or array[:, 0]. In a ColumnTransformer, write 'text' for ['text']"
        )
    if isinstance(documents, str | bytes | Mapping) or not isinstance(documents, Iterable):
        raise ValueError(
            "X must be a list of texts, or of token lists; found "
            f"{checks.describe(documents)}. For one text write [text]"
        )


def _peek(documents: Iterable[Any]) -> tuple[Iterable[Any], bool]:
    """The documents, still unread, and whether they are texts. A missing one tells nothing."""
    seen: list[Any] = []

    def remember(stream: Iterator[Any]) -> Iterator[Any]:
        for document in stream:
            seen.append(document)
            yield document

    is_stream = isinstance(documents, Iterator)
    present = (
        document
        for document in iterate_documents(remember(iter(documents)) if is_stream else documents)
        if type(document) is not list or document
    )
    are_texts = isinstance(next(present, None), str | bytes)
    return chain(seen, documents) if is_stream else documents, are_texts

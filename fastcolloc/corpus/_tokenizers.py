"""What the options `tokenizer`, `lowercase` and `punctuation` mean."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from .. import _checks
from .._kernels.breaks import Break
from .._typing import Token

_INNER_APOSTROPHE = re.compile(r"’(?<=[^\n]’)")

Tokenizer: TypeAlias = str | Callable[[str], Iterable[Token]] | Any
# Splits each of many texts. What it takes for punctuation may come out as a Break.
Analyser: TypeAlias = Callable[[Iterable[str]], Iterator[Iterable[Token | Break]]]


@dataclass(frozen=True)
class TextOptions:
    """How text becomes tokens. Without an analyser, a compiled tokenizer does it."""

    analyser: Analyser | None = None
    whitespace_only: bool = False
    lowercase: bool = False
    punctuation: str = "gap"

    def respell(self, words: Sequence[Token]) -> Sequence[Token | Break]:
        """The final spelling of distinct words. A tag stays as it is."""
        if all(type(word) is str for word in words):
            return self._respell_forms(words)  # type: ignore[arg-type]
        forms = self._respell_forms([w[0] if isinstance(w, tuple) else str(w) for w in words])
        return [
            (form, word[1]) if isinstance(word, tuple) else form
            for form, word in zip(forms, words, strict=True)
        ]

    def _respell_forms(self, forms: list[str]) -> list[str]:
        joined = "\n".join(forms)
        if joined.count("\n") != len(forms) - 1:
            return list(map(self._respell_text, forms))
        respelt = self._respell_text(joined)
        return forms if respelt == joined else respelt.split("\n")

    def _respell_text(self, text: str) -> str:
        if self.lowercase:
            text = text.lower()
        if self.analyser is None and not self.whitespace_only:
            # A ’ that is a token of its own is a closing quote, and stays one.
            text = _INNER_APOSTROPHE.sub("'", text)
        return unicodedata.normalize("NFC", text)


def text_options(tokenizer: Tokenizer, lowercase: bool | None, punctuation: str) -> TextOptions:
    _checks.choice("punctuation", punctuation, ("gap", "drop", "keep"))
    name = tokenizer if isinstance(tokenizer, str) else None
    lowercase = name == "words" if lowercase is None else _checks.flag("lowercase", lowercase)
    if name is not None:
        _checks.choice("tokenizer", name, ("words", "whitespace"))
    elif not callable(tokenizer):
        raise TypeError(
            "tokenizer must be 'words', 'whitespace' or a function from a text to its tokens; "
            f"found {_checks.describe(tokenizer)}"
        )
    if punctuation == "drop" and name != "words":
        raise ValueError(
            "punctuation='drop' needs a tokenizer that tells punctuation from words, such as "
            "'words'. With this one, name what to take out: corpus.drop([',', '.'], close=True)"
        )
    analyser = None if name else _analyser_of(tokenizer)
    return TextOptions(analyser, name == "whitespace", lowercase, punctuation)


def _analyser_of(function: Any) -> Analyser:
    def tokens_of(text: str) -> Iterable[Token]:
        tokens = function(unicodedata.normalize("NFC", text))
        if isinstance(tokens, str | bytes) or not isinstance(tokens, Iterable):
            raise TypeError(
                f"tokenizer must return a list of tokens; it returned {_checks.describe(tokens)}"
            )
        return tokens

    # Not map(): that would take a StopIteration from the function for the end of the texts.
    return lambda texts: (tokens_of(text) for text in texts)

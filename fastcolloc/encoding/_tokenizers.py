"""What the options `tokenizer`, `lowercase` and `punctuation` mean."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeAlias

from .._kernels.text.breaks import Break
from .._util import checks
from .._util.aliases import Token
from .._util.errors import Message, Option
from .._util.unicode import nfc
from ._kiwi import KiwiAnalyser, is_kiwi
from ._tokens import list_record_fields

_INNER_APOSTROPHE = re.compile(r"’(?<=[^\n]’)")
_WORD_CHARACTER = re.compile(r"\w")
_SPACES = re.compile(r"\s+")
_TREEBANK_BRACKETS = {"-LRB-", "-RRB-", "-LSB-", "-RSB-", "-LCB-", "-RCB-"}
# What follows the first separator in 나/NP+는/JX.
_JOINED_MORPHEME = re.compile(r"[A-Z]{2,3}\+.")

Tokenizer: TypeAlias = str | Callable[[str], Iterable[Token]] | Any
# Splits each of many texts. What it takes for punctuation may come out as a Break.
Analyser: TypeAlias = Callable[[Iterable[str]], Iterator[Iterable[Token | Break]]]


class BadTaggedToken(ValueError):
    """A token of tagged text that is not one form and one tag."""

    def __init__(self, token: str, cause: str) -> None:
        super().__init__(Message(f"the token {token[:60]!r} ", cause))
        self.token, self.cause = token, cause

    def __reduce__(self) -> tuple[Any, ...]:
        return BadTaggedToken, (self.token, self.cause)


def is_punctuation(form: str) -> bool:
    """As for the "words" tokenizer: whether it has no letter, digit or underscore."""
    return not _WORD_CHARACTER.search(form) or form in _TREEBANK_BRACKETS


@dataclass(frozen=True)
class TextOptions:
    """How text becomes tokens. Without an analyser, a compiled tokenizer does it.

    With a `tag_separator`, each of its tokens is a form, that separator and a tag.
    """

    analyser: Analyser | None = None
    whitespace_only: bool = False
    lowercase: bool = False
    punctuation: str = "gap"
    tag_separator: str | None = None

    def respell(self, words: Sequence[Token]) -> Sequence[Token | Break]:
        """The final spelling of distinct words. A tag stays as it is."""
        if self.tag_separator is not None:
            words = [_form_and_tag(str(word), self.tag_separator) for word in words]
        if set(map(type, words)) <= {str}:
            return self._respell_forms(words)  # type: ignore[arg-type]
        forms = self._respell_forms([w[0] if isinstance(w, tuple) else str(w) for w in words])
        from_kiwi = isinstance(self.analyser, KiwiAnalyser)
        if from_kiwi:
            forms = [_SPACES.sub("_", form) for form in forms]
        finds_punctuation = self.punctuation != "keep" and (from_kiwi or self.tag_separator)

        def respelt(form: str, word: Token) -> Token | Break:
            if not isinstance(word, tuple):
                return form
            if finds_punctuation and is_punctuation(word[0]):
                return Break.PUNCTUATION
            return form, word[1]

        return list(map(respelt, forms, words))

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
        return nfc(text)


def parse_text_options(
    tokenizer: Tokenizer, lowercase: bool | None, punctuation: str, workers: int | None = None
) -> TextOptions:
    """Check the options. `workers` is the number of threads for the tokenizer "kiwi"."""
    checks.choice("punctuation", punctuation, ("gap", "drop", "keep"))
    name = tokenizer if isinstance(tokenizer, str) else None
    lowercase = name == "words" if lowercase is None else checks.flag("lowercase", lowercase)
    analyser: Analyser | None = None
    if name is not None:
        checks.choice("tokenizer", name, ("words", "whitespace", "kiwi"))
    if name == "kiwi":
        analyser = KiwiAnalyser(workers=workers)
    elif is_kiwi(tokenizer):
        analyser = KiwiAnalyser(tokenizer)
    elif callable(tokenizer):
        analyser = partial(_analyse_with, tokenizer)
    elif name is None:
        raise TypeError(
            "tokenizer must be 'words', 'whitespace', 'kiwi', a Kiwi or a function from a text to "
            f"its tokens; found {checks.describe(tokenizer)}"
        )
    if punctuation == "drop" and name != "words" and not isinstance(analyser, KiwiAnalyser):
        raise ValueError(
            Message(
                Option("punctuation", "drop"),
                " needs a tokenizer that tells punctuation from words, such as 'words'. "
                "With this one, name what to take out: corpus.drop([',', '.'], close=True)",
            )
        )
    return TextOptions(analyser, name == "whitespace", lowercase, punctuation)


def _analyse_with(function: Any, texts: Iterable[str]) -> Iterator[Iterable[Token]]:
    for text in texts:
        tokens = function(nfc(text))
        is_list = isinstance(tokens, Iterable) and not isinstance(tokens, str | bytes)
        if not is_list or list_record_fields(tokens):
            raise TypeError(
                f"tokenizer must return a list of tokens; it returned {checks.describe(tokens)}"
            )
        yield tokens


def _form_and_tag(token: str, separator: str) -> tuple[str, str]:
    form, _, tag = token.rpartition(separator)
    if not (form and tag):
        raise BadTaggedToken(
            token,
            Message(
                f"is not form{separator}TAG. Give it a tag, or name another ",
                Option("separator", ...),
            ),
        )
    if "+" in form and _JOINED_MORPHEME.match(form.partition(separator)[2]):
        raise BadTaggedToken(
            token, "holds several morphemes. Put a space for each '+' between them"
        )
    return form, tag

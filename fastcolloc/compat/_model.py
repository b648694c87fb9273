"""What the live and the frozen model share: settings, and rewriting sentences."""

import os
from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sized
from itertools import chain, islice
from typing import Any, ClassVar, Self

import numpy as np

from .._array_file import ArrayFile, is_ours, write
from .._kernels.compat.sentence import Sentence
from .._util import checks
from .._util.aliases import Array
from .._util.files import PathLike, check_path
from ..corpus._spellings import spell
from ._counts import check_sentence, refuse_token
from ._scorers import BUILT_IN, Scorer, name_scorer, parse_scoring


class PhraseModel(ABC):
    """Joins, from the left, each two words whose score is above the threshold."""

    _KIND: ClassVar[str]
    # What is compiled or cached, and so left out of a pickle.
    _DERIVED: ClassVar[tuple[str, ...]] = ("_connectors",)

    min_count: float
    threshold: float
    delimiter: str
    scoring: Any

    @property
    def connector_words(self) -> frozenset[str]:
        """The words that may stand inside a phrase, but not at its ends."""
        return self._connector_words

    @connector_words.setter
    def connector_words(self, words: Iterable[str]) -> None:
        self._connector_words = frozenset(checks.strings("connector_words", words))
        self._connectors = spell(self._connector_words)[0].table

    @abstractmethod
    def _score(self, sentence: Sentence) -> None:
        """Give the sentence's candidates their scores."""

    @abstractmethod
    def _score_of(self, words: list[str]) -> float:
        """The score of the one candidate that consists of these words."""

    @abstractmethod
    def _saved(self) -> tuple[dict[str, Any], dict[str, Array]]:
        """The attributes and arrays of a file, beside the shared settings."""

    @abstractmethod
    def _read(self, file: ArrayFile) -> None:
        """Take what `_saved` gave."""

    def __getitem__(self, sentence: Iterable[Any]) -> Any:
        """One sentence's new tokens or, for many sentences, a lazy view of them all."""
        if type(sentence) is list and sentence and isinstance(sentence[0], str):
            return self._rewrite(sentence)
        items = iter(check_sentence(sentence))
        head = list(islice(items, 1))
        if not head or isinstance(head[0], str):
            return self._rewrite(chain(head, items))
        return Rewritten(self, chain(head, items) if isinstance(sentence, Iterator) else sentence)

    def analyze_sentence(self, sentence: Iterable[str]) -> Iterator[tuple[str, float | None]]:
        """Each new token with its score, which is None unless it was joined.

        Parameters
        ----------
        sentence : iterable of str
        """
        return iter(self._rewrite(sentence, True))

    def find_phrases(self, sentences: Iterable[Iterable[str]]) -> dict[str, float]:
        """The phrases that are joined in these sentences, with their scores.

        Parameters
        ----------
        sentences : iterable of iterables of str
        """
        analysed = chain.from_iterable(map(self.analyze_sentence, sentences))
        return {token: score for token, score in analysed if score is not None}

    def score_candidate(
        self, word_a: str, word_b: str, in_between: Iterable[str]
    ) -> tuple[str, float] | tuple[None, None]:
        """A phrase and its score, or (None, None) unless that is above the threshold.

        Parameters
        ----------
        word_a, word_b : str
            The first and the last word.
        in_between : list of str
            The connector words between them.
        """
        words = [word_a, *checks.strings("in_between", in_between), word_b]
        score = self._score_of(checks.strings("the candidate", words))
        return (self.delimiter.join(words), score) if score > self.threshold else (None, None)

    def save(self, path: PathLike) -> None:
        """Write the model in fastcolloc's own format. A custom scorer is left out.

        Parameters
        ----------
        path : str or path
        """
        attributes, arrays = self._saved()
        attributes |= {
            "delimiter": self.delimiter,
            "connector_words": sorted(self.connector_words),
            "scoring": name_scorer(self.scoring),
        }
        # As an array, since JSON has no infinity.
        arrays["limits"] = np.array([self.min_count, self.threshold], np.float64)
        write(path, self._KIND, attributes, arrays)

    @classmethod
    def load(cls, path: PathLike, *, scoring: Scorer | None = None) -> Self:
        """Read a model that `save` wrote. Nothing that the file names is imported or run.

        The model is live or frozen as it was saved, whichever class is asked to load it.

        Parameters
        ----------
        path : str or path
        scoring : callable, optional
            The custom scorer of a model that had one. A frozen model works without it.
        """
        path = check_path("path", path)
        if os.path.isfile(path) and not is_ours(path):
            raise ValueError(
                f"{path} was not saved by fastcolloc. If gensim saved it, load it with gensim and "
                "pass the model to FrozenPhrases, or train again"
            )
        file = ArrayFile(path)
        classes: list[Any] = [*PhraseModel.__subclasses__(), cls]
        kinds = {kind._KIND: kind for kind in classes}
        if file.kind not in kinds:
            raise ValueError(f"{file.path} holds a {file.kind!r}, not a phrase model. Use fc.load")
        file.verify()
        model: Self = object.__new__(kinds[file.kind])
        with file.parsing():
            min_count, model.threshold = file.array("limits", np.float64, [2]).tolist()
            whole = checks.positive("min_count", min_count).is_integer()
            model.min_count = int(min_count) if whole else min_count
            model.delimiter = check_delimiter(file.attributes["delimiter"])
            model.connector_words = file.attributes["connector_words"]
            name = checks.choice("scoring", file.attributes["scoring"], [*BUILT_IN, "custom"])
            model._read(file)
        model.scoring = BUILT_IN.get(name) if scoring is None else parse_scoring(scoring)
        model._check_scorer(file.path)
        return model

    def _check_scorer(self, path: str) -> None:  # noqa: B027
        """Refuse a loaded model that cannot work without its scorer."""

    def _rewrite(self, tokens: Iterable[str], with_scores: bool = False) -> list[Any]:
        if type(tokens) is not list:
            tokens = check_sentence(tokens)
        sentence = Sentence(tokens, self.delimiter, self._connectors, refuse_token)
        self._score(sentence)
        return sentence.join(self.threshold, with_scores)

    def __getstate__(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name not in self._DERIVED}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self.connector_words = self._connector_words


class Rewritten:
    """Sentences that a model rewrites as they are read, as often as they can be read."""

    def __init__(self, model: PhraseModel, sentences: Any) -> None:
        self._model, self._sentences = model, sentences

    def __iter__(self) -> Iterator[list[str]]:
        return map(self._model._rewrite, self._sentences)

    def __len__(self) -> int:
        if not isinstance(self._sentences, Sized):
            raise TypeError("a stream of sentences has no length; give the model a list")
        return len(self._sentences)

    def __getitem__(self, index: int | slice) -> Any:
        if not hasattr(self._sentences, "__getitem__"):
            raise TypeError("a stream of sentences cannot be indexed; give the model a list")
        if isinstance(index, slice):
            return Rewritten(self._model, self._sentences[index])
        return self._model._rewrite(self._sentences[index])


def check_delimiter(delimiter: object) -> str:
    if not isinstance(delimiter, str):
        raise TypeError(f"delimiter must be a str; found {checks.describe(delimiter)}")
    return delimiter

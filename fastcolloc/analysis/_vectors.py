"""Word vectors from the SVD of a PPMI matrix."""

import re
from collections.abc import Iterator

import numpy as np

from .._util import checks
from .._util.aliases import Array
from .._util.arrays import blocks, read_only
from .._util.files import PathLike, replacing
from .._util.workers import Workers
from ..corpus import Vocabulary
from ..counts import PairCounts
from ._svd import truncated_svd

_ROWS_AT_A_TIME = 1024
# A vector that keeps less than this of its word's PPMI row is only rounding.
_LEAST_SHARE = 1e-4
# What word2vec's readers split at, and what UTF-8 cannot hold.
_UNWRITABLE = re.compile(r"^\Z|[ \t\n\r\v\f\0\ud800-\udfff]")


class WordVectors:
    """One vector for each word of a vocabulary. It comes from `embed`.

    `vectors[word]` is a word's vector, `word in vectors` says if it has one, and iteration gives
    the words.
    """

    _vocabulary: Vocabulary
    _vectors: Array

    def __init__(self, *_: object, **__: object) -> None:
        raise TypeError("word vectors come from fc.embed")

    @classmethod
    def _of(cls, vocabulary: Vocabulary, vectors: Array) -> "WordVectors":
        self = cls.__new__(cls)
        self._vocabulary, self._vectors = vocabulary, vectors
        return self

    @property
    def vocabulary(self) -> Vocabulary:
        """The word of each row of `vectors`."""
        return self._vocabulary

    @property
    def vectors(self) -> Array:
        """A read-only float32 array with a row of length 1 for each word.

        A word about which the kept dimensions say nothing has a row of zeros.
        """
        return read_only(self._vectors)

    def similarity(self, a: str | tuple[str, str], b: str | tuple[str, str]) -> float:
        """The cosine of two words' vectors; 0 if either is all zeros.

        Parameters
        ----------
        a, b : str or (form, tag)
        """
        return float(np.clip(self[a] @ self[b], -1, 1))

    def most_similar(self, word: str | tuple[str, str], top: int = 10) -> list[tuple[str, float]]:
        """The nearest other words, with their cosines. A vector of zeros is near nothing.

        Parameters
        ----------
        word : str or (form, tag)
        top : int
            How many to give.
        """
        top, own = checks.integer("top", top, 0), self._id_of(word)
        if top == 0 or not self._vectors[own].any():
            return []
        cosines = np.clip(self._vectors @ self._vectors[own], -1, 1)
        level = np.flatnonzero(cosines == 0)
        cosines[level[~self._vectors[level].any(axis=1)]] = cosines[own] = -np.inf
        least = np.partition(cosines, -top)[-top] if top < len(self) else -1
        ids = np.flatnonzero(cosines >= max(least, -1))
        ids = ids[np.argsort(-cosines[ids], kind="stable")[:top]]
        words = self._vocabulary._spellings.strings(ids)
        return list(zip(words, cosines[ids].tolist(), strict=True))

    def save_word2vec(self, path: PathLike, *, binary: bool = False) -> None:
        """Write word2vec's format, as gensim's `KeyedVectors.load_word2vec_format` reads it.

        Parameters
        ----------
        path : str or path
            It is replaced only once the whole file is written.
        binary : bool
            Write raw float32 numbers rather than text. Both keep every bit.
        """
        binary, words = checks.flag("binary", binary), self._vocabulary[:]
        if (stray := next(filter(_UNWRITABLE.search, words), None)) is not None:
            raise ValueError(
                "word2vec's format cannot hold a word that is empty, or has a space, a line break, "
                f"a NUL or invalid Unicode in it; found {stray!r}. Join phrases with '_', or take "
                "such words out with corpus.drop"
            )
        dim = self._vectors.shape[1]
        numbers = b" ".join([b"%.9g"] * dim)
        with replacing(path) as file:
            file.write(b"%d %d\n" % (len(words), dim))
            for word, row in zip(words, self._vectors.astype("<f4", copy=False), strict=True):
                spelt = row.tobytes() if binary else numbers % tuple(row.tolist())
                file.write(b"%b %b\n" % (word.encode(), spelt))

    def __getitem__(self, word: str | tuple[str, str]) -> Array:
        return read_only(self._vectors[self._id_of(word)])

    def __contains__(self, word: object) -> bool:
        return word in self._vocabulary

    def __iter__(self) -> Iterator[str]:
        return iter(self._vocabulary)

    def __len__(self) -> int:
        return len(self._vocabulary)

    def __repr__(self) -> str:
        return f"<WordVectors of {len(self):,} words in {self._vectors.shape[1]:,} dimensions>"

    def _id_of(self, word: object) -> int:
        if (found := self._vocabulary._find(word)) < 0:
            raise KeyError(self._vocabulary._explain_unknown(word))
        return found


def embed(
    pairs: PairCounts,
    dim: int = 300,
    *,
    smoothing: float = 0.75,
    shift: float = 1.0,
    power: float = 0.0,
    seed: int = 0,
    workers: int | None = None,
    progress: bool | None = None,
) -> WordVectors:
    """Make word vectors: U·S^power from a truncated SVD of the PPMI matrix, with unit rows.

    Parameters
    ----------
    pairs : PairCounts
        Each focus word gets a vector. Drop rare words from the corpus before counting.
    dim : int
        The length of a vector; at most the number of words.
    smoothing, shift
        As in `PairCounts.ppmi`.
    power : float
        From 0 to 1: how far the singular values weigh the dimensions.
    seed : int
        Of the SVD's random start. Similarities hardly depend on it.
    workers, progress
        As in `count_ngrams`. The dense products use the threads of NumPy's BLAS.

    Examples
    --------
    >>> from fastcolloc import count_pairs
    >>> documents = [["hot", "tea"], ["hot", "coffee"], ["fast", "car"]]
    >>> embed(count_pairs(documents), dim=4).most_similar("tea", top=1)[0][0]
    'coffee'
    """
    if not isinstance(pairs, PairCounts):
        raise TypeError(
            f"pairs must be a PairCounts; found {checks.describe(pairs)}. "
            "Make one with fc.count_pairs(corpus)"
        )
    n_words = len(pairs.vocabulary)
    if checks.integer("dim", dim, 1) > n_words:
        raise ValueError(
            f"dim must be at most the number of words, {n_words:,}; found {dim:,}. "
            "Lower dim, or count a larger corpus"
        )
    if not 0 <= checks.real("power", power) <= 1:
        raise ValueError(f"power must be from 0 to 1, such as 0 or 0.5; found {power}")
    checks.integer("seed", seed, 0)
    with Workers(workers, progress, len(pairs)) as threads:
        matrix = pairs.ppmi(smoothing=smoothing, shift=shift, workers=workers)
        if matrix.nnz == 0:
            raise ValueError(
                "no pair has a positive PMI, so there is nothing to make vectors from. "
                "Count a larger corpus, or lower shift"
            )
        matrix.data = matrix.data.astype(np.float32)
        vectors, singular_values = truncated_svd(matrix, int(dim), int(seed), threads)
    weights = np.where(singular_values > 0, singular_values, 1) ** (float(power) - 1)
    for block in blocks(n_words, _ROWS_AT_A_TIME):
        least = _LEAST_SHARE * np.sqrt(matrix[block].power(2).sum(axis=1))
        known = np.linalg.norm(vectors[block], axis=1) > least
        rows = vectors[block] * weights
        vectors[block] = rows / np.where(known, np.linalg.norm(rows, axis=1), np.inf)[:, None]
    return WordVectors._of(pairs.vocabulary, vectors)

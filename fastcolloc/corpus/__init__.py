"""Words and documents as arrays of integers."""

from ._corpus import Corpus
from ._vocabulary import Vocabulary

__all__ = ["Corpus", "Vocabulary"]

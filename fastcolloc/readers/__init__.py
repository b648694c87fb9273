"""Files to a corpus, one module a format."""

from ._read import read

__all__ = ["read"]

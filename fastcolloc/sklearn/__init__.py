"""A scikit-learn transformer from texts to counts of their words and phrases."""

from .._util.checks import import_extra

import_extra("sklearn", "sklearn")

from ..storage import publish as _publish  # noqa: E402
from ._vectorizer import PhraseVectorizer  # noqa: E402

__all__ = ["PhraseVectorizer"]

_publish(globals())

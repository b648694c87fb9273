"""Association measures: plain NumPy functions `f(count, word_counts, total)` that broadcast.

`count` is how often the words occur together, `word_counts` has one marginal for each word, and
`total` is N. Each function's name also works as `measure=` in `score`, `rank` and
`collocations`.

>>> from fastcolloc import measures
>>> print(measures.pmi(10, (1000, 20), 10_000).round(2))
2.32
"""

from ._information import frequency, npmi, nsi2, pmi, ppmi, si2

__all__ = ["frequency", "npmi", "nsi2", "pmi", "ppmi", "si2"]

"""Looks up the marginals of a column of ids, which in NumPy is a third of a score's time."""

from ..typedefs cimport count_t, slot_t, word_t

import numpy as np


ctypedef fused marginal_t:
    count_t
    double


def floats_at(const marginal_t[:] marginals not None, const word_t[:] ids not None):
    """Look up marginals[ids] as floats. An id outside the vocabulary gets 0.

    marginals : (n_words,)
    ids : (n_rows,)

    Returns an array of shape (n_rows,).
    """
    found = np.empty(ids.shape[0], np.float64)
    cdef double[::1] out = found
    cdef slot_t word, n_words = <slot_t>marginals.shape[0]
    cdef Py_ssize_t i
    with nogil:
        for i in range(ids.shape[0]):
            word = ids[i]
            out[i] = <double>marginals[word] if word < n_words else 0
    return found

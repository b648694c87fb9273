# Finds the document of a position. `offsets` has n_documents + 1 entries, and n_documents > 0.

from ..typedefs cimport position_t


cdef inline Py_ssize_t find_document(const position_t* offsets, Py_ssize_t n_documents,
                                     Py_ssize_t low, position_t position) noexcept nogil:
    """The document that holds the position, by a galloping search that starts at `low`."""
    cdef Py_ssize_t step = 1
    while low + step < n_documents and offsets[low + step] <= position:
        low += step
        step *= 2
    while step > 1:
        step //= 2
        if low + step < n_documents and offsets[low + step] <= position:
            low += step
    return low

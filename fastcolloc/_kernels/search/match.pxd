# A row of an array of matches, whose shape is (n_matches, 3).

from ..typedefs cimport position_t


cdef struct Match:
    position_t start
    position_t end
    position_t document

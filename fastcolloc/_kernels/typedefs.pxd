# Integer widths, named for their role.

from libc.stdint cimport int32_t, int64_t, uint32_t

ctypedef int32_t word_t       # a word's id; negative for a gap or a break
ctypedef uint32_t slot_t      # an id as an unsigned index: `< n_words` also rejects negative ids
ctypedef int64_t position_t   # a place in a corpus, or in the bytes of a vocabulary
ctypedef int64_t count_t
ctypedef int32_t flag_t       # `stop`, of shape (1,): the calling thread sets it to end a kernel

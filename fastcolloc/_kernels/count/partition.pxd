from libc.stdint cimport uint32_t


cdef enum:
    # The low bits of `focus_and_size`, which hold the window's number of tokens.
    SIZE_BITS = 22


cdef struct WindowRecord:
    uint32_t start              # the position of the window's first token
    uint32_t focus_and_size     # the bits above SIZE_BITS hold the focus's place in the window

from libc.stdint cimport uint32_t


cdef enum:
    # A window's record holds its size in this many bits, under the focus's place in it.
    SIZE_BITS = 22


cdef struct WindowRecord:
    uint32_t start
    uint32_t focus_and_size

# Copies short runs of bytes without a call, by copying too much where that is safe.

from libc.stdint cimport uint8_t
from libc.string cimport memcpy


cdef enum:
    # Whoever calls `copy_bytes` leaves this many bytes after the end of the output.
    SPARE_BYTES = 32


cdef inline uint8_t* copy_bytes(uint8_t* out, const uint8_t* source, Py_ssize_t size,
                                const uint8_t* source_end) noexcept nogil:
    """Returns the place after the copy. Nothing is read from `source_end` on."""
    if size <= SPARE_BYTES and source_end - source >= SPARE_BYTES:
        memcpy(out, source, SPARE_BYTES)
    elif size:
        memcpy(out, source, size)
    return out + size


cdef inline const uint8_t* get_start(const uint8_t[::1] text) noexcept nogil:
    """The address of an array that may be empty."""
    return &text[0] if text.shape[0] else <const uint8_t*>b""

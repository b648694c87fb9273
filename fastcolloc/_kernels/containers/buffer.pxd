# A growable array of bytes. A struct of zeros is an empty buffer; its owner frees `data`.

from libc.stdint cimport uint8_t
from libc.stdlib cimport realloc
from libc.string cimport memcpy


cdef struct Buffer:
    uint8_t* data
    size_t size
    size_t capacity


cdef inline bint reserve(Buffer* buffer, size_t extra) noexcept nogil:
    """Make room for `extra` bytes past `size`. False if there is no memory."""
    cdef size_t capacity = buffer.size + extra
    cdef void* grown
    if capacity <= buffer.capacity:
        return True
    capacity += capacity // 2
    grown = realloc(buffer.data, capacity)
    if grown == NULL:
        return False
    buffer.data = <uint8_t*>grown
    buffer.capacity = capacity
    return True


cdef inline void* extend(Buffer* buffer, size_t extra) noexcept nogil:
    """Add `extra` > 0 bytes for the caller to fill. NULL if there is no memory."""
    if not reserve(buffer, extra):
        return NULL
    buffer.size += extra
    return buffer.data + buffer.size - extra


cdef inline int raise_no_memory() except -1 with gil:
    """For code without the GIL, which then takes it only when it fails."""
    raise MemoryError("no memory for more distinct words")


cdef inline object to_array(const Buffer* buffer, dtype):
    """Copy the contents into a NumPy array."""
    import numpy
    array = numpy.empty(buffer.size, numpy.uint8)
    cdef uint8_t[::1] view = array
    if buffer.size:
        with nogil:
            memcpy(&view[0], buffer.data, buffer.size)
    return array.view(dtype)

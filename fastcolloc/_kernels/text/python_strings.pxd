# Lists of Python strings: laid end to end as UTF-8 for a word table, and closed up once merged.

from cpython.object cimport PyObject
from cpython.sequence cimport PySequence_Fast_ITEMS
from cpython.unicode cimport PyUnicode_DATA, PyUnicode_GET_LENGTH
from libc.string cimport memcpy

from ..containers.buffer cimport Buffer, reserve
from .utf8 cimport put_string
from ..containers.word_table cimport PADDING


cdef extern from "Python.h":
    bint PyUnicode_IS_ASCII(object string)


cdef inline int append_text(Buffer* text, string) except -1:
    """Add a str, and leave the padding that a word table reads past it."""
    # A proxy for a str passes Python's isinstance, but has no characters of its own.
    if not isinstance(string, str):
        raise TypeError(f"a token must be a str; found {type(string).__name__}. Use str(token)")
    cdef Py_ssize_t length = PyUnicode_GET_LENGTH(string)
    if not reserve(text, 4 * length + PADDING):
        raise MemoryError("no memory to encode a token")
    if PyUnicode_IS_ASCII(string):
        memcpy(text.data + text.size, PyUnicode_DATA(string), length)
        text.size += length
    else:
        text.size = put_string(text.data + text.size, string) - text.data
    return 0


cdef inline void move_down(list items, Py_ssize_t to, Py_ssize_t start, Py_ssize_t end) noexcept:
    """Move items[start:end] down to `to`. They are swapped, so no reference count changes."""
    cdef PyObject** slots = PySequence_Fast_ITEMS(items)
    cdef Py_ssize_t i
    for i in range(end - start):
        slots[to + i], slots[start + i] = slots[start + i], slots[to + i]

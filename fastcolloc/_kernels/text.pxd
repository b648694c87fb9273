# Python strings laid end to end as UTF-8, ready for a word table.

from cpython.unicode cimport PyUnicode_DATA, PyUnicode_GET_LENGTH
from libc.string cimport memcpy

from .buffer cimport Buffer, reserve
from .utf8 cimport put_string
from .word_table cimport PADDING


cdef extern from "Python.h":
    bint PyUnicode_IS_ASCII(object string)


cdef inline int append_text(Buffer* text, string) except -1:
    """Add a str, and leave the padding that a word table reads past it."""
    cdef Py_ssize_t length = PyUnicode_GET_LENGTH(string)
    if not reserve(text, 4 * length + PADDING):
        raise MemoryError("no memory to encode a token")
    if PyUnicode_IS_ASCII(string):
        memcpy(text.data + text.size, PyUnicode_DATA(string), length)
        text.size += length
    else:
        text.size = put_string(text.data + text.size, string) - text.data
    return 0

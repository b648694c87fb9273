"""Maps a file into memory without keeping it open.

Before Python 3.13, each `mmap.mmap` holds a file descriptor for as long as it lives, and a process
may have as few as 256 of those. Windows has no such limit, and does not use this module.
"""

cimport cython
from cpython.buffer cimport PyBuffer_FillInfo
from cpython.exc cimport PyErr_SetFromErrno


cdef extern from *:
    """
    #ifdef _WIN32
    #include <errno.h>
    #define fc_map_file(descriptor, size) (errno = ENOSYS, (void *)NULL)
    #define fc_unmap_file(address, size) ((void)0)
    #else
    #include <sys/mman.h>
    static void *fc_map_file(int descriptor, size_t size) {
        void *address = mmap(NULL, size, PROT_READ, MAP_SHARED, descriptor, 0);
        return address == MAP_FAILED ? NULL : address;
    }
    #define fc_unmap_file(address, size) munmap(address, size)
    #endif
    """
    void* map_file "fc_map_file"(int descriptor, size_t size) noexcept
    void unmap_file "fc_unmap_file"(void* address, size_t size) noexcept


@cython.final
cdef class MappedFile:
    """The first `size` bytes of an open file, as a read-only buffer that outlives the file."""

    cdef void* address
    cdef Py_ssize_t size

    def __cinit__(self, int descriptor, Py_ssize_t size):
        self.address, self.size = map_file(descriptor, size), size
        if self.address == NULL:
            PyErr_SetFromErrno(OSError)

    def __dealloc__(self):
        if self.address != NULL:
            unmap_file(self.address, self.size)

    def __getbuffer__(self, Py_buffer* view, int flags):
        PyBuffer_FillInfo(view, self, self.address, self.size, True, flags)

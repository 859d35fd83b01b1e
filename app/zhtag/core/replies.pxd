from zhtag.core.types cimport Bytes, Characters, Index, Ints
from zhtag.core.units cimport Document


cdef class _Writer:
    cdef Bytes content
    cdef Index size

    cdef inline int byte(self, int value) except -1
    cdef inline int plain(self, Characters text) except -1
    cdef int number(self, Index value) except -1
    cdef inline int character(self, int code) except -1
    cdef int words(self, Document document, Ints bounds, Index first, Index last, Index origin) except -1

from zhtag.core.types cimport IdRows, Ids, Index


cdef class Table:
    cdef IdRows _slots
    cdef int _shift

    cdef Index _place(self, int first, int second) except -1 nogil
    cdef int put(self, int first, int second, int value) except -1 nogil
    cdef int get(self, int first, int second) except -1 nogil

cdef class Trie:
    cdef IdRows _nodes
    cdef Table _wide

    cdef int child(self, int node, int symbol) except -1 nogil
    cdef int value(self, int node) except -1 nogil

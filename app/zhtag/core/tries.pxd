from zhtag.core.types cimport IdRows, Ids, Index


cdef class Table:
    cdef IdRows _slots

    cdef inline Index _first_place(self, int first, int second) noexcept nogil
    cdef int expect(self, int first, int second) except -1 nogil
    cdef Index _place(self, int first, int second) except -1 nogil
    cdef int put(self, int first, int second, int value) except -1 nogil
    cdef int get(self, int first, int second) except -1 nogil

cdef class Trie:
    cdef IdRows _nodes
    cdef Ids _roots
    cdef Table _wide

    cdef int expect(self, int node, int symbol) except -1 nogil
    cdef int child(self, int node, int symbol) except -1 nogil
    cdef int value(self, int node) except -1 nogil

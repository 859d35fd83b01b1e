from zhtag.core.types cimport ByteRows, Bytes, Ids, Index, Ints


cdef class Alphabet:
    cdef Bytes shapes, rarities, alphanumeric
    cdef ByteRows between, linkable
    cdef Ids tokens

cdef class Document:
    cdef readonly object texts
    cdef readonly str text, spelt
    cdef readonly Index size, token_count, link_count
    cdef object _offsets, _ids, _flags
    cdef Ids _codes, _tokens
    cdef Ints _starts, _ends, _slots
    cdef Bytes _edges, _shapes, _links

    cdef int _find_units(self, Alphabet alphabet, Ids read, Bytes clusters) except -1 nogil
    cdef int _add_gap(self, unsigned char edge) except -1 nogil
    cdef int _set_edges(self, Alphabet alphabet) except -1 nogil
    cdef bint _is_link(self, Alphabet alphabet, Index unit) except -1 nogil
    cdef Index line_end(self, Index start) except -1 nogil

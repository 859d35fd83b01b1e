from zhtag.core.types cimport Bytes, DoubleRows, DoubleTables, FloatRows, FloatTables, IdRows, Ids, Index


cdef class Lattice:
    cdef FloatRows logits, masks
    cdef Bytes edges, opens
    cdef FloatTables transitions
    cdef DoubleTables weights
    cdef bint learned
    cdef Index labels
    cdef Ids path
    cdef DoubleRows best
    cdef IdRows before  # [unit, label]: the label before it, on the best path that reaches it.

    cdef Index _decode_line(self, Index start) except -1 nogil
    cdef inline float _score(self, Index unit, Index label) except? -1 nogil
    cdef Index _best_label(self, Index unit) except -1 nogil
    cdef bint _take_best_labels(self, Index start, Index end) except -1 nogil
    cdef bint _search(self, Index start, Index end, DoubleRows best, IdRows before) except -1 nogil
    cdef inline bint _ends_entity(self, Index label) except -1 nogil
    cdef double _chance(self, Index start, Index end, DoubleTables sums) except -1 nogil
    cdef inline bint _agrees(self, Index unit, Index label, Index start, Index end) except -1 nogil

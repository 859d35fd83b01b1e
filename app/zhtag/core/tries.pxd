from zhtag.core.types cimport IdRows, Ids, Index

ctypedef struct Node:
    int key  # Its symbol plus 1. A row without a node has 0.
    int value
    int first_row, row_count  # Where its children are.

ctypedef Node[::1] Nodes
ctypedef Node *NodeAddress

ctypedef fused Column:  # A lexicon's are narrow, and widening them would slow every start.
    const unsigned short[::1]
    const int[::1]

cdef enum:  # The columns of a string that is being followed, or has been found.
    START, END, NODE
    VALUE = NODE

cdef Index _home(int symbol, int row_count) noexcept nogil

cdef class Trie:
    cdef Nodes _nodes
    cdef Index _free  # The first row that is in no table yet.
    cdef object _symbols, _values
    cdef Ids _first_children  # By a node's number, which is not its row.
    cdef Ids _unfilled  # By symbol: the number of the root's child, until its branch is filled.

    cdef int prepare(self, Ids symbols) except -1
    cdef int _rows_under(self, Index number) except -1
    cdef int _place(self, Index number, int symbol, int value, Index table, int rows) except -1
    cdef int child(self, int node, int symbol) except -1 nogil
    cdef int value(self, int node) except -1 nogil
    cdef int _expect(self, int node, int symbol) except -1 nogil
    cdef int pair_values(self, Ids symbols, Index first, Index last, Ids values) except -1 nogil
    cdef Index find_all(
        self, Ids symbols, Index first, Index last, Index longest, IdRows descents, IdRows found
    ) except -1 nogil

from zhtag.core.tries cimport Table, Trie
from zhtag.core.types cimport FloatRows, Floats, FloatTables, Ids, Index, IntRows, Numbers, QuantisedRows

cdef enum:
    WIDTH = 32  # Of the edge network. A constant, so that a row's sums stay in registers.
    BLOCK = 4  # Rows that are multiplied together.

ctypedef float Block[BLOCK * WIDTH]

cdef extern from *:
    """
    /* Compiled once for each instruction set. The loader picks the best one that the CPU has. */
    #if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && !defined(__SANITIZE_ADDRESS__)
    __attribute__((target_clones("avx512f", "fma", "default")))
    static void zhtag_multiply(float *, float *, Py_ssize_t, float *, Py_ssize_t);
    #endif
    """

cdef void multiply "zhtag_multiply"(
    Numbers sums, Numbers rows, Index depth, Numbers matrix, Index count
) noexcept nogil
cdef int _add(Numbers sums, Numbers row) noexcept nogil

cdef class _Tile:
    cdef Ids tokens, pairs
    cdef Index low, high
    cdef FloatRows hidden  # With a margin of zeros on both sides, which a convolution reads at a line's ends.
    cdef FloatRows sums, pair_vectors
    cdef IntRows descents

    cdef inline int token(self, Index at) except -1 nogil
    cdef inline Index whole_blocks(self) noexcept nogil

cdef class EdgeNetwork:
    cdef Table pairs
    cdef Trie words
    cdef QuantisedRows pair_vectors
    cdef Floats pair_scales, output_biases
    cdef FloatRows from_pairs, biases, outputs
    cdef FloatTables characters  # [token, to the gap's left or right, WIDTH]
    cdef Ids kind_sets  # The number of each set of kinds that some word has.
    cdef FloatTables matches  # [set of kinds, place and length, WIDTH]
    cdef FloatTables convolutions  # [layer and tap, WIDTH, WIDTH]
    cdef Ids dilations
    cdef Index reach  # How many gaps on each side have a say in one.
    cdef list spare_tiles  # Each call takes one, so that threads share nothing.

    cdef int _score_line(self, _Tile tile, FloatRows scores, Index first) except -1 nogil
    cdef inline Numbers _row(self, _Tile tile, Index gap) except NULL nogil
    cdef int _find_pairs(self, _Tile tile) except -1 nogil
    cdef int _embed_characters(self, _Tile tile) except -1 nogil
    cdef int _embed_words(self, _Tile tile) except -1 nogil
    cdef Index _descend(self, _Tile tile, Index count, Index length) except -1 nogil
    cdef int _embed_word(self, _Tile tile, Index start, Index end, int kind_set) except -1 nogil
    cdef int _convolve(self, _Tile tile, Index layer) except -1 nogil
    cdef int _output(self, _Tile tile) except -1 nogil

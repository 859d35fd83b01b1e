from zhtag.core.tries cimport Trie
from zhtag.core.types cimport (
    FloatRows, Floats, FloatTables, IdRows, Ids, Index, Numbers, Quantised, QuantisedRows
)

cdef enum:
    WIDTH = 32  # Of the edge network. A constant, so that a row's sums stay in registers.
    BLOCK = 4  # Rows that are multiplied together.

ctypedef float Block[BLOCK * WIDTH]

cdef extern from *:
    """
    /* Compiled once for each instruction set. The loader picks the best one that the CPU has. */
    #if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__) && !defined(__SANITIZE_ADDRESS__)
    #define ZHTAG_WIDE __attribute__((target_clones("avx512f", "fma", "default"), flatten)) static void
    ZHTAG_WIDE zhtag_multiply(float *, float *, Py_ssize_t, float *, Py_ssize_t);
    ZHTAG_WIDE zhtag_convolve(float *, float *, Py_ssize_t, float *, float *, Py_ssize_t);
    ZHTAG_WIDE zhtag_add(float *, float *, float *);
    ZHTAG_WIDE zhtag_expand(float *, const signed char *, float, Py_ssize_t);
    #endif
    """

cdef void _multiply_block(Numbers block, Numbers rows, Index depth, Numbers matrix) noexcept nogil
cdef void _multiply "zhtag_multiply"(
    Numbers sums, Numbers rows, Index depth, Numbers matrix, Index count
) noexcept nogil
cdef void _convolve "zhtag_convolve"(
    Numbers results, Numbers rows, Index dilation, Numbers taps, Numbers bias, Index count
) noexcept nogil
cdef void _add "zhtag_add"(Numbers sums, Numbers one, Numbers other) noexcept nogil
cdef void _expand "zhtag_expand"(Numbers vector, Quantised stored, float scale, Index depth) noexcept nogil

cdef class _Tile:
    cdef Index low, high, margin
    cdef Ids tokens, pairs
    cdef IdRows descents, words
    cdef Index word_count
    # Each layer reads one table and writes the other. Both have margins of zeros, for a line's ends.
    cdef FloatTables hidden
    cdef FloatRows pair_vectors

    cdef int move_to(self, Ids line, Index low, Index high) except -1 nogil
    cdef inline Index place(self, Index at) noexcept nogil
    cdef inline Numbers row(self, Index layer, Index gap) except NULL nogil
    cdef int clear(self, Index layer, Index first, Index last) except -1 nogil
    cdef inline Index whole_blocks(self) noexcept nogil

cdef class EdgeNetwork:
    cdef Trie pairs, words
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

    cdef int _prepare(self, Ids tokens) except -1
    cdef int _score_line(self, _Tile tile, Ids line, FloatRows scores, Index first) except -1 nogil
    cdef int _find_pairs(self, _Tile tile) except -1 nogil
    cdef int _find_words(self, _Tile tile) except -1 nogil
    cdef int _embed_characters(self, _Tile tile) except -1 nogil
    cdef int _embed_words(self, _Tile tile) except -1 nogil
    cdef int _run_layers(self, _Tile tile) except -1 nogil

from zhtag.core.types cimport Index, Numbers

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

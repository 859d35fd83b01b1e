ctypedef Py_ssize_t Index
ctypedef int Int
ctypedef unsigned char Byte
ctypedef bint Flag
ctypedef unsigned long long Key
ctypedef float Float
ctypedef double Double
ctypedef float *Numbers  # These three have no bounds checks.
ctypedef const signed char *Quantised
ctypedef const char *Characters

# Arrays, under the names that zhtag.text.arrays gives to numpy's.
ctypedef unsigned char[::1] Bytes
ctypedef int[::1] Ids
ctypedef Py_ssize_t[::1] Ints
ctypedef float[::1] Floats
ctypedef double[::1] Doubles
ctypedef unsigned char[:, ::1] ByteRows
ctypedef int[:, ::1] IdRows
ctypedef Py_ssize_t[:, ::1] IntRows
ctypedef float[:, ::1] FloatRows
ctypedef double[:, ::1] DoubleRows
ctypedef float[:, :, ::1] FloatTables
ctypedef double[:, :, ::1] DoubleTables
ctypedef const signed char[:, ::1] QuantisedRows

cdef extern from *:
    """
    #if defined(__GNUC__)
    #define zhtag_prefetch(address) __builtin_prefetch(address)
    #else
    #define zhtag_prefetch(address) ((void)(address))
    #endif
    """
    # Starts to load memory that is needed soon. A lookup is mostly waiting, and several can wait together.
    void prefetch "zhtag_prefetch"(const void *address) noexcept nogil

cdef enum:  # As in zhtag.text.edges.
    FREE, JOIN, WORD_CUT, CUT, EDGE_KINDS

cdef enum:  # As in zhtag.text.document.
    PAD, UNK, CLS, SEP, BLANK

cdef enum:  # As in zhtag.text.characters.
    INVISIBLE = 0x00
    LINE_BREAK = 0x0A
    SPACE = 0x20
    WIDE_COMMA = 0x81
    WIDE_QUESTION = 0x82
    MARK = 0x83

cdef enum:  # As in zhtag.text.lexicon.
    LONGEST_WORD = 10
    PLACES = 3
    LENGTHS = 4
    WORD_KINDS = 16

from zhtag.core.types cimport Flag, Ints
from zhtag.core.units cimport Document

cpdef list slices(Document document, Ints starts, Ints ends, Flag utf16)

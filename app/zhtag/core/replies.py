"""Words and their spans as JSON. Making Python objects of them first would take as long as cutting them."""

import cython
import numpy as np
from cython.cimports.zhtag.core.types import Characters, Flag, Index, Int, Ints
from cython.cimports.zhtag.core.units import Document

# The most bytes that a text, a word and a character can take.
FOR_A_TEXT = cython.declare(Index, 24)
FOR_A_WORD = cython.declare(Index, 48)
FOR_A_CHARACTER = cython.declare(Index, 6)


@cython.final
@cython.cclass
class _Writer:
    def __init__(self, room: Index) -> None:
        self.content, self.size = np.empty(room, np.uint8), 0  # Most of it is never touched.

    def byte(self, value: Int) -> Int:
        self.content[self.size] = value
        self.size += 1
        return 0

    def plain(self, text: Characters) -> Int:
        while text[0]:
            self.byte(text[0])
            text += 1
        return 0

    def number(self, value: Index) -> Int:
        if value >= 10:
            self.number(value // 10)
        return self.byte(ord("0") + value % 10)

    def character(self, code: Int) -> Int:
        """In UTF-8, or escaped as JSON demands."""
        if code < 0x20:
            self.plain(b"\\u00")
            self.number(code >> 4)
            return self.number(code & 15) if code & 15 < 10 else self.byte(ord("a") + (code & 15) - 10)
        if code < 0x80:
            if code == ord('"') or code == ord("\\"):
                self.byte(ord("\\"))
            return self.byte(code)
        following: Int = 1 if code < 0x800 else 2 if code < 0x10000 else 3
        self.byte(0xFF80 >> following | code >> 6 * following)  # A leading 1 for each of its bytes.
        while following:
            following -= 1
            self.byte(0x80 | code >> 6 * following & 0x3F)
        return 0

    def words(self, document: Document, bounds: Ints, first: Index, last: Index, origin: Index) -> Int:
        word: Index
        at: Index
        self.plain(b'{"words":[')
        for word in range(first, last):
            self.plain(b',"' if word > first else b'"')
            for at in range(document._starts[bounds[word]], document._ends[bounds[word + 1] - 1]):
                self.character(document._codes[at])
            self.byte(ord('"'))
        self.plain(b'],"spans":[')
        for word in range(first, last):
            self.plain(b",[" if word > first else b"[")
            self.number(document._starts[bounds[word]] - origin)
            self.byte(ord(","))
            self.number(document._ends[bounds[word + 1] - 1] - origin)
            self.byte(ord("]"))
        return self.plain(b"]}")


def words_json(document: Document, bounds: Ints, many: Flag) -> bytes:
    """`bounds` is where each word starts, and then where the last one ends. Offsets count code points."""
    room = (
        FOR_A_TEXT * (len(document.texts) + 1)
        + FOR_A_WORD * len(bounds)
        + FOR_A_CHARACTER * len(document.text)
    )
    writer: _Writer = _Writer(room)
    origin: Index = 0
    first: Index = 0
    if many:
        writer.plain(b'{"results":[')
    for text in document.texts:
        stop: Index = origin + len(text)
        last: Index = first
        while last + 1 < len(bounds) and document._starts[bounds[last]] < stop:
            last += 1
        if origin:
            writer.byte(ord(","))
        writer.words(document, bounds, first, last, origin)
        origin, first = stop + 1, last
    if many:
        writer.plain(b"]}")
    return bytes(np.asarray(writer.content)[: writer.size])

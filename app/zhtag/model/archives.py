"""Reading an .npz file whose checksum has been checked."""

import io
import struct
import zlib
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import numpy as np
from numpy.typing import NDArray

_LOCAL_HEADER = struct.Struct("<26xHH")  # Of a member. It ends with the lengths of two fields that follow it.


def read_only_arrays(content: bytes) -> dict[str, NDArray[Any]]:
    """Quicker than `np.load`, which inflates a piece at a time, checks each piece again, and copies it."""
    with ZipFile(io.BytesIO(content)) as archive:
        arrays = {}
        for member in archive.infolist():
            is_deflated = member.compress_type == ZIP_DEFLATED
            stored = _inflated(content, member) if is_deflated else archive.read(member)
            arrays[member.filename.removesuffix(".npy")] = _array(stored)
        return arrays


def _inflated(content: bytes, member: ZipInfo) -> bytes:
    name_length, extra_length = _LOCAL_HEADER.unpack_from(content, member.header_offset)
    start = member.header_offset + _LOCAL_HEADER.size + name_length + extra_length
    deflated = memoryview(content)[start : start + member.compress_size]
    return zlib.decompress(deflated, wbits=-zlib.MAX_WBITS, bufsize=member.file_size)


def _array(stored: bytes) -> NDArray[Any]:
    file = io.BytesIO(stored)
    if np.lib.format.read_magic(file) != (1, 0):  # numpy writes later versions only for unusual headers.
        return np.lib.format.read_array(io.BytesIO(stored))
    shape, is_fortran, kind = np.lib.format.read_array_header_1_0(file)
    return np.frombuffer(stored, kind, offset=file.tell()).reshape(shape, order="F" if is_fortran else "C")

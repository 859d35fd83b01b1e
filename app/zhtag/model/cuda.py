"""What onnxruntime does not tell of the GPUs, asked of the CUDA runtime that it uses itself."""

import contextlib
import ctypes
import functools
import io
import sys

from zhtag.errors import DeviceError, ModelError
from zhtag.model.runtime import CUDA, onnxruntime


class DeviceLost(ModelError):
    """CUDA met an error that lasts for the life of the process. Only a new process can use the GPU."""


def not_live(cause: object) -> DeviceError:
    needs = "it needs an NVIDIA GPU, driver 580 or later, and zhtag's `cuda` extra"
    return DeviceError(f"CUDA is not live ({' '.join(str(cause).split())}); {needs}")


@functools.cache
def _library() -> ctypes.CDLL:
    if CUDA not in onnxruntime.get_available_providers():
        raise DeviceError("CUDA is not live: this build of onnxruntime has no CUDA provider")
    onnxruntime.set_default_logger_severity(4)
    with contextlib.redirect_stdout(io.StringIO()):  # It prints what it could not load.
        onnxruntime.preload_dlls()
    major = onnxruntime.cuda_version.partition(".")[0]
    try:
        library = ctypes.CDLL(f"cudart64_{major}.dll" if sys.platform == "win32" else f"libcudart.so.{major}")
    except OSError as error:
        raise not_live(error) from error
    library.cudaGetErrorString.restype = ctypes.c_char_p
    return library


def _describe(code: int) -> str:
    return f"CUDA error {code}: {_library().cudaGetErrorString(code).decode()}"


def _count() -> int:
    count = ctypes.c_int()
    if code := _library().cudaGetDeviceCount(ctypes.byref(count)):
        raise not_live(_describe(code))
    return count.value


def cuda_devices() -> int:
    """How many GPUs this process sees; 0 without CUDA. A process forked after this call cannot use them."""
    try:
        return _count()
    except DeviceError:
        return 0


def require(device_id: int) -> None:
    if device_id >= (count := _count()):
        raise DeviceError(f"there is no cuda:{device_id}: {count} GPUs are visible, numbered from 0")


def raise_if_lost(device_id: int) -> None:
    """A sticky error is one that every later call returns, whichever library's message first showed it."""
    library = _library()
    if code := library.cudaSetDevice(device_id) or library.cudaStreamSynchronize(None):
        raise DeviceLost(f"cuda:{device_id} is lost until the process restarts ({_describe(code)})")

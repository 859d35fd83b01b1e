"""Where and how a session is to run. This can be checked without importing onnxruntime."""

import re
from dataclasses import dataclass
from typing import Literal, get_args

from zhtag.errors import DeviceError
from zhtag.model.manifest import Precision

Device = Literal["auto", "cuda", "cpu"]  # `cuda:N` is a device too: see `check_device`.


class UnknownDevice(DeviceError, ValueError):
    """A ValueError too, which is what argparse and pydantic expect of a validator."""


def check_device(name: str) -> str:
    """The name, if it is one that a session takes. Whether that device is there is not checked."""
    if not (isinstance(name, str) and re.fullmatch(r"auto|cpu|cuda(:[0-9]{1,4})?", name)):
        raise UnknownDevice(f"device {name!r} is none of auto, cuda, cuda:N and cpu")
    return name


@dataclass(frozen=True)
class Placement:
    device: str = "auto"
    precision: Precision | None = None
    threads: int | None = None

    def __post_init__(self) -> None:
        check_device(self.device)
        if self.precision not in (None, *get_args(Precision)):
            raise DeviceError(f"precision {self.precision!r} is none of {', '.join(get_args(Precision))}")

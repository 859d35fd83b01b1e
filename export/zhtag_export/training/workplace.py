"""Where and on what a run works. Unlike its plan, these may change when it resumes."""

from dataclasses import dataclass
from pathlib import Path

import torch

from zhtag.errors import DeviceError
from zhtag.model.cores import usable_cores
from zhtag_export.destination import work_folder


@dataclass(frozen=True)
class Workplace:
    out: Path
    device: torch.device
    save_seconds: float  # Between saves of the state that the run resumes from.

    @property
    def folder(self) -> Path:
        """Holds what an unfinished run keeps."""
        return work_folder(self.out)

    @property
    def on_gpu(self) -> bool:
        return self.device.type == "cuda"


def choose_device(name: str) -> torch.device:
    if name == "cuda" and not torch.cuda.is_available():
        raise DeviceError(f"CUDA is not live in torch {torch.__version__}; it needs a CUDA build and a GPU")
    return torch.device("cuda" if name != "cpu" and torch.cuda.is_available() else "cpu")


def use_threads(count: int | None) -> None:
    """torch's own choice is the host's cores, which oversubscribes a container with a CPU quota.

    The ONNX sessions of a run take their number of threads from torch.
    """
    torch.set_num_threads(count or min(torch.get_num_threads(), usable_cores()))

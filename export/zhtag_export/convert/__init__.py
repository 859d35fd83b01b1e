"""From a network to ONNX graphs and a model folder."""

from zhtag_export.convert.folder import export, write_folder

__all__ = ["export", "write_folder"]

"""Teaching a student from a teacher."""

from zhtag_export.training.distill.objective import distill

__all__ = ["distill"]

"""One file or folder for each thing that a caller can ask: its options, and its steps."""

from typing import TYPE_CHECKING

from zhtag.lazy import lazy_names

__all__ = ["Analyze", "FindKeywords", "Ner", "Redact", "Restore", "Segment", "SplitText"]

if TYPE_CHECKING:
    from zhtag.tasks.analysis import Analyze
    from zhtag.tasks.entities.task import Ner
    from zhtag.tasks.keywords.task import FindKeywords
    from zhtag.tasks.redaction.restoring import Restore
    from zhtag.tasks.redaction.task import Redact
    from zhtag.tasks.splitting import SplitText
    from zhtag.tasks.words import Segment
else:
    __getattr__ = lazy_names(
        __name__,
        {
            "analysis": ("Analyze",),
            "entities.task": ("Ner",),
            "keywords.task": ("FindKeywords",),
            "redaction.restoring": ("Restore",),
            "redaction.task": ("Redact",),
            "splitting": ("SplitText",),
            "words": ("Segment",),
        },
    )

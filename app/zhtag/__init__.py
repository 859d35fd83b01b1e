"""Chinese words and named entities, with exact offsets."""

from typing import TYPE_CHECKING

from zhtag.errors import DeviceError, FileError, InputError, ModelError, ZhtagError
from zhtag.lazy import lazy_names

if TYPE_CHECKING:
    from zhtag.rules.dictionary import Dictionary, Entry, NotAWord, Split
    from zhtag.rules.dictionary_files import load_dictionary
    from zhtag.tagger import Tagger
    from zhtag.tasks.keywords.task import Keyword, Keywords
    from zhtag.tasks.redaction.replacing import Redactor
    from zhtag.tasks.redaction.restoring import Restoration
    from zhtag.tasks.results import Analysis, Entity, Recognition, Redaction, Segmentation, ValuedEntity
    from zhtag.tasks.splitting import Pieces
else:
    __getattr__ = lazy_names(
        __name__,
        {
            "rules.dictionary": ("Dictionary", "Entry", "NotAWord", "Split"),
            "rules.dictionary_files": ("load_dictionary",),
            "tagger": ("Tagger",),
            "tasks.keywords.task": ("Keyword", "Keywords"),
            "tasks.redaction.replacing": ("Redactor",),
            "tasks.redaction.restoring": ("Restoration",),
            "tasks.results": (
                "Analysis",
                "Entity",
                "Recognition",
                "Redaction",
                "Segmentation",
                "ValuedEntity",
            ),
            "tasks.splitting": ("Pieces",),
        },
    )

__version__ = "0.2.0"
__all__ = [
    "Analysis",
    "DeviceError",
    "Dictionary",
    "Entity",
    "Entry",
    "FileError",
    "InputError",
    "Keyword",
    "Keywords",
    "ModelError",
    "NotAWord",
    "Pieces",
    "Recognition",
    "Redaction",
    "Redactor",
    "Restoration",
    "Segmentation",
    "Split",
    "Tagger",
    "ValuedEntity",
    "ZhtagError",
    "load_dictionary",
]


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})

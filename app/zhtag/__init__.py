"""Chinese words and named entities, with exact offsets."""

from zhtag.errors import DeviceError, FileError, InputError, ModelError, ZhtagError
from zhtag.rules.dictionary import Dictionary, Entry, NotAWord, Split
from zhtag.rules.dictionary_files import load_dictionary
from zhtag.tagger import Tagger
from zhtag.tasks.keywords.task import Keyword, Keywords
from zhtag.tasks.redaction.replacing import Redactor
from zhtag.tasks.redaction.restoring import Restoration
from zhtag.tasks.results import Analysis, Entity, Recognition, Redaction, Segmentation, ValuedEntity
from zhtag.tasks.splitting import Pieces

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

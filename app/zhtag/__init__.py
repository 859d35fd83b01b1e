"""Chinese words and named entities, with exact offsets."""

from importlib.metadata import version

from zhtag.errors import DeviceError, FileError, InputError, ModelError, ZhtagError
from zhtag.model.results import Analysis, Entity, Recognition, Redaction, Segmentation, ValuedEntity
from zhtag.model.tagger import Tagger
from zhtag.text.dictionary import Dictionary, Entry
from zhtag.text.dictionary_files import load_dictionary
from zhtag.text.redaction import Redactor

__version__ = version("zhtag")
__all__ = [
    "Analysis",
    "DeviceError",
    "Dictionary",
    "Entity",
    "Entry",
    "FileError",
    "InputError",
    "ModelError",
    "Recognition",
    "Redaction",
    "Redactor",
    "Segmentation",
    "Tagger",
    "ValuedEntity",
    "ZhtagError",
    "load_dictionary",
]

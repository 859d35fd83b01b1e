"""A model as the tasks see it: how it reads texts, and what its heads may answer."""

from collections.abc import Sequence
from importlib.util import find_spec

from zhtag.errors import ModelError
from zhtag.model.folder import ModelFolder
from zhtag.text.decoding.schemes import bio, bmes
from zhtag.text.document import Document, encode
from zhtag.text.pinyin import syllable_numbers


class Model:
    def __init__(self, folder: ModelFolder) -> None:
        self.manifest, self.lexicon = folder.manifest, folder.lexicon
        self._character_ids = folder.character_ids
        self._syllables = syllable_numbers(self.manifest.syllables)
        self.schemes = {
            name: (bmes if head.kind == "words" else bio)(head.labels, head.transitions)
            for name, head in self.manifest.heads.items()
            if head.kind != "classes"
        }
        self.word_heads = self.manifest.heads_of("words")
        self.entity_heads = self.manifest.heads_of("entities")
        if self._syllables:
            if not find_spec("pypinyin"):
                raise ModelError(f"the model {folder.path} reads pinyin, which needs zhtag's `pinyin` extra")
            self.read(["乐"])  # Loads its tables before the first request.

    @property
    def finest_head(self) -> str:
        """The head that says where words may end. It is the same on every route, so that they agree."""
        return "fine" if "fine" in self.word_heads else self.word_heads[0]

    def needs_session(self, head: str) -> bool:
        """Whether onnxruntime gives that head's answer. The edge network gives its own."""
        return True

    def read(self, texts: Sequence[str]) -> Document:
        return encode(texts, self._character_ids, self._syllables)

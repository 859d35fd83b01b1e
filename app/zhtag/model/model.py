"""A model as the tasks see it: how it reads texts, and what its heads may answer."""

from collections.abc import Sequence
from importlib.util import find_spec

from zhtag.errors import ModelError
from zhtag.model.edge_networks import WORDS, open_edge_network
from zhtag.model.folder import ModelFolder
from zhtag.text.document import Document, Reader
from zhtag.text.pinyin import syllable_numbers
from zhtag.text.schemes import bio, bmes


class Model:
    def __init__(self, folder: ModelFolder) -> None:
        self.manifest, self.lexicon = folder.manifest, folder.lexicon
        self._reader = Reader(folder.character_ids, syllable_numbers(self.manifest.syllables))
        self.word_network = open_edge_network(folder, WORDS)
        self.schemes = {
            name: (bmes if head.kind == "words" else bio)(head.labels, head.transitions)
            for name, head in self.manifest.heads.items()
            if head.kind != "classes"
        }
        self.word_heads = self.manifest.heads_of("words")
        self.entity_heads = self.manifest.heads_of("entities")
        if self.manifest.syllables:
            if not find_spec("pypinyin"):
                raise ModelError(f"the model {folder.path} reads pinyin, which needs zhtag's `pinyin` extra")
            self.read(["乐"])  # Loads its tables before the first request.

    @property
    def finest_head(self) -> str:
        """The head that says where words may end. It is the same on every route, so that they agree."""
        return "fine" if "fine" in self.word_heads else self.word_heads[0]

    def needs_session(self, head: str) -> bool:
        """Whether onnxruntime gives that head's answer. The edge network gives its own."""
        return self.word_network is None or head not in self.word_network.heads

    def read(self, texts: Sequence[str]) -> Document:
        return self._reader.read(texts)

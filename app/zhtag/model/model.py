"""A model as the tasks see it: how it reads texts, and what its heads may answer."""

from collections.abc import Sequence
from functools import cached_property
from importlib.util import find_spec

import numpy as np

from zhtag.errors import ModelError
from zhtag.model.batches import Job
from zhtag.model.edge_networks import NAMES, WORDS, GapScorer, open_edge_network
from zhtag.model.folder import ModelFolder
from zhtag.text.clauses import stretches_above_zero
from zhtag.text.document import Document, Reader
from zhtag.text.pinyin import syllable_numbers
from zhtag.text.schemes import Scheme, bio, bmes
from zhtag.text.windows import windows

_CERTAIN = 50  # A logit that leaves the other labels no chance.


class Model:
    def __init__(self, folder: ModelFolder) -> None:
        self._folder = folder
        self.manifest, self.lexicon = folder.manifest, folder.lexicon
        self._reader = Reader(folder.character_ids, syllable_numbers(self.manifest.syllables))
        self.word_network = open_edge_network(folder, WORDS)
        self._edge_heads = self.word_network.heads if self.word_network else []
        self.word_heads = self.manifest.heads_of("words")
        self.entity_heads = self.manifest.heads_of("entities")
        if self.manifest.syllables:
            if not find_spec("pypinyin"):
                raise ModelError(f"the model {folder.path} reads pinyin, which needs zhtag's `pinyin` extra")
            self.read(["乐"])  # Loads its tables before the first request.

    @cached_property
    def schemes(self) -> dict[str, Scheme]:
        return {
            name: (bmes if head.kind == "words" else bio)(head.labels, head.transitions)
            for name, head in self.manifest.heads.items()
            if head.kind != "classes"
        }

    @cached_property
    def name_network(self) -> GapScorer | None:
        return open_edge_network(self._folder, NAMES)

    @property
    def finest_head(self) -> str:
        """The head that says where words may end. It is the same on every route, so that they agree."""
        return "fine" if "fine" in self.word_heads else self.word_heads[0]

    def read(self, texts: Sequence[str]) -> Document:
        return self._reader.read(texts)

    def session_heads(self, heads: Sequence[str]) -> list[str]:
        """Those that the edge network does not answer, each once."""
        return [head for head in dict.fromkeys(heads) if head not in self._edge_heads]

    def job(self, texts: Sequence[str], heads: Sequence[str], may_skip: bool = False) -> Job:
        """What onnxruntime must run for these heads, which may be nothing."""
        document = self._reader.read(texts)
        heads = self.session_heads(heads)
        if not heads or not document.size:
            return Job(document, None, heads)
        if may_skip and self.name_network and heads == self.name_network.heads:
            return self._job_for_names(document, self.name_network)
        return Job(document, windows(document, self.manifest.window), heads)

    def _job_for_names(self, document: Document, network: GapScorer) -> Job:
        """Leaves out the clauses that can hold no name, as if the head had tagged them O."""
        (head,) = network.heads
        stretches = stretches_above_zero(document, network.scores(document)[0])
        job = Job(document, windows(document, self.manifest.window, stretches), [head])
        job.logits[head] = np.zeros((document.token_count, len(self.manifest.heads[head].labels)), np.float32)
        job.logits[head][:, 0] = _CERTAIN
        return job

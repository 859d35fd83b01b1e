"""What a run does about edge networks: which of its base's still hold, and which it trains at the end."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from zhtag.model.edge_networks import NAMES, WORDS
from zhtag.model.manifest import Head
from zhtag_export.data.reading import Corpus
from zhtag_export.network.checkpoint import Checkpoint
from zhtag_export.recipes.edges import EdgeSettings
from zhtag_export.recipes.plan import Plan
from zhtag_export.training.edges.stage import Stored, train_edge_networks

# Enough to take on the standard of the user's files, and too little to forget the words that they lack.
_FINE_TUNING_RATE, _FINE_TUNING_TOKENS, _FINE_TUNING_EPOCHS = 3e-3, 1024, 3
_FEWEST_STEPS, _MOST_STEPS = 300, 8000


@dataclass(frozen=True)
class EdgeStage:
    settings: EdgeSettings
    corpora: Sequence[Corpus]
    seed: int
    start: Stored = field(default_factory=dict)

    def train(self, folder: Path) -> Stored:
        """The folder's lexicon network is the teacher."""
        return train_edge_networks(folder, self.corpora, self.settings, self.seed, self.start)


def _teaches_words(taught: Mapping[str, Head]) -> bool:
    return any(head.kind == "words" for head in taught.values())


def lasting_edges(plan: Plan, base: Checkpoint, taught: Mapping[str, Head]) -> Stored:
    """An edge network stands in for heads, so it is out of date once one of those has been taught."""
    if plan.edges:  # The pairs' vectors, which they read, have been trained too.
        return {}
    outdated = []
    if _teaches_words(taught):
        outdated.append(f"{WORDS}.")
    if any(head in taught for head in base.edges.get(f"{NAMES}.heads", ())):
        outdated.append(f"{NAMES}.")
    return {key: each for key, each in base.edges.items() if not key.startswith(tuple(outdated))}


def _fine_tuning(corpora: Sequence[Corpus]) -> EdgeSettings:
    characters = sum(len(each.text) for corpus in corpora if corpus.source.tasks for each in corpus.sentences)
    steps = _FINE_TUNING_EPOCHS * characters // _FINE_TUNING_TOKENS
    return EdgeSettings(
        steps=min(max(steps, _FEWEST_STEPS), _MOST_STEPS),
        batch_tokens=_FINE_TUNING_TOKENS,
        learning_rate=_FINE_TUNING_RATE,
    )


def edge_stage(
    plan: Plan, base: Checkpoint, taught: Mapping[str, Head], corpora: Sequence[Corpus]
) -> EdgeStage | None:
    if plan.edges:
        return EdgeStage(plan.edges, corpora, plan.seed)
    if base.edges and _teaches_words(taught):
        return EdgeStage(_fine_tuning(corpora), corpora, plan.seed, start=base.edges)
    return None

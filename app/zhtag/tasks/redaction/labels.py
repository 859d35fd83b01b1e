"""Which labels a redaction replaces."""

from collections.abc import Collection, Sequence

from zhtag.errors import InputError
from zhtag.model.model import Model
from zhtag.rules.match import PERSON
from zhtag.tasks.entities.task import schemas
from zhtag.tasks.options import listed

_PEOPLE = frozenset({"per", "person", "name", "nr", "人名", "姓名"})


def is_person(label: str) -> bool:
    """CoNLL's PER, CLUENER's name, Weibo's PER.NAM, and the like."""
    return label.lower().removesuffix(".nam") in _PEOPLE


def default_labels(model: Model, schema: Sequence[str]) -> list[str]:
    """All of `pii`, and each head's people. A head that has none was named for what it does have."""
    labels: list[str] = []
    for name in schema:
        own = schemas(model)[name]
        if name in model.entity_heads:
            labels += list(filter(is_person, own)) or own
        elif name == "pii":
            labels += own
    # A dictionary's PER counts wherever people do.
    return [*labels, PERSON] if any(map(is_person, labels)) else labels


def check_labels(
    labels: Collection[str], model: Model, schema: Sequence[str], others: Collection[str]
) -> None:
    """A misspelt label would leave in the text what the caller believes is gone."""
    known = dict.fromkeys(label for name in schema for label in schemas(model)[name])
    if unknown := set(labels).difference(known, others):
        raise InputError(
            f"labels: {min(unknown)[:40]!r} is in neither the dictionary nor the schema, "
            f"which has {listed(known)}"
        )

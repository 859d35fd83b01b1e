"""What a model's head finds for a redaction."""

from zhtag.model.batches import Job
from zhtag.model.model import Model
from zhtag.tasks.entities.decoding import head_entities
from zhtag.tasks.reading import Reading
from zhtag.tasks.spans import Span
from zhtag.tasks.task import DictionaryTask


def head_spans(model: Model, job: Job, head: str) -> list[Span]:
    # Without the dictionary, whose words could keep the head from a name.
    return head_entities(Reading(DictionaryTask(), model, job), head)

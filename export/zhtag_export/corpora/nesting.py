"""The one rule for entities that overlap, since a head gives each character one label."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

from zhtag_export.corpora.notes import Note
from zhtag_export.corpora.offsets import Marked, Unit, located
from zhtag_export.corpora.sentence import LineError, Sentence, Span, trimmed

_CROSSING = "Entities left out because they cross another"


def outermost(text: str, spans: Sequence[Span], note: Callable[[Span, str, str], None]) -> list[Span]:
    """The longest entity stays; of equally long ones, the first in the file."""
    holders: dict[int, Span] = {}
    kept = []
    for span in sorted(dict.fromkeys(spans), key=lambda span: span.start - span.end):
        # What is kept is at least as long, so it can only overlap by covering an end.
        if (rival := holders.get(span.start) or holders.get(span.end - 1)) is None:
            holders.update(dict.fromkeys(range(span.start, span.end), span))
            kept.append(span)
            continue
        lost, won = (repr(text[start:end][:40]) for start, end, _ in (span, rival))
        if span[:2] == rival[:2]:
            detail = f"{won} has two labels; keeping {rival.label}, not {span.label}"
            note(span, "Second labels on the same span left out", detail)
        elif rival.start <= span.start and span.end <= rival.end:
            note(span, "Nested entities left out", f"leaving out {lost}, which lies inside {won}")
        else:
            note(span, _CROSSING, f"{won} and {lost} overlap")
    return sorted(kept)


def flat_sentences(texts: Sequence[Marked], usual: Unit, note: Note) -> Iterator[Sentence]:
    """Entities that cross in most texts are a sign of wrong offsets, and are refused."""
    crossings: dict[int, LineError] = {}

    def watch(index: int, _: Span, kind: str, detail: str) -> None:
        line = texts[index].line
        note(line, kind, detail)
        if kind == _CROSSING:
            crossings[index] = LineError(
                line, f"{detail}, as entities do in most texts here; check the offsets"
            )

    for index, spans in enumerate(located(texts, usual, note)):
        line, text, _ = texts[index]
        yield Sentence(text, line, entities=outermost(text, trimmed(text, spans), partial(watch, index)))
    if len(crossings) > len(texts) / 2:
        raise next(iter(crossings.values()))

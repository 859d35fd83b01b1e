"""Frames: sentences with slots, from each of which many labelled sentences are made.

    @surname 王 李 张
    @name {surname}小明 {surname}芳
    {收件人|联系人}：{PER:name}

A line that starts with @ and a slot's name adds choices to it, with spaces between them and _ for a space
inside one. Any other line is a frame. {slot} is one of that slot's choices, {TYPE:slot} marks it as an
entity, and {a|b|} is a, b or nothing. Choices may hold more of these.
"""

import random
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

import regex

from zhtag_export.corpora.lines import filled
from zhtag_export.corpora.notes import Note, warn
from zhtag_export.corpora.sentence import LineError, Sentence, Span

SLOT_LINE = re.compile(r"@([a-z_]+)\s+(\S.*)")
# Balanced braces without a quotation mark, so that those of JSON stay text.
_PLACE = regex.compile(r'\{(?:[^{}"]|(?R))*+\}')
_CHOICE = regex.compile(r"\|((?:[^{}|]|(\{(?:[^{}]|(?2))*+\}))*+)")  # After a | that is in no braces.
_SPACE = re.compile(r"_(?![a-z_]*\})")  # Not in a slot's name.
_COPIES = 60  # Of each frame.
_DEEPEST = 12  # Slots within slots.
_MOST_PLACES = 2000  # In one sentence.

_Slots = Mapping[str, Sequence[str]]


def _choices(place: str, slots: _Slots, line: int) -> tuple[str, Sequence[str]]:
    """The type that a place marks, if any, and what may stand there."""
    if "|" in place:
        return "", [choice for choice, _ in _CHOICE.findall(f"|{place}")]
    label, _, slot = place.rpartition(":")
    if slot not in slots:
        raise LineError(line, f"no line starts with @{slot}")
    return label, slots[slot]


def _made(frame: str, line: int, slots: _Slots, rng: random.Random) -> Sentence:
    text, entities, places = "", list[Span](), 0

    def write(pattern: str, depth: int, in_entity: bool) -> None:
        nonlocal text, places
        places += 1
        if depth > _DEEPEST or places > _MOST_PLACES:
            raise LineError(line, "this frame grows without end; a slot may hold itself")
        done = 0
        for place in _PLACE.finditer(pattern):
            label, choices = _choices(place[0][1:-1], slots, line)
            text += pattern[done : place.start()]
            start, done = len(text), place.end()
            write(rng.choice(choices), depth + 1, in_entity or bool(label))
            if label and not in_entity and len(text) > start:
                entities.append(Span(start, len(text), label))
        text += pattern[done:]

    write(frame, 0, False)
    return Sentence(text, line, entities=entities)


def read_frames(lines: Sequence[str], note: Note = warn) -> Iterator[Sentence]:
    """The same sentences each time."""
    slots: dict[str, list[str]] = defaultdict(list)
    frames = []
    for number, line in filled(lines):
        if slot := SLOT_LINE.fullmatch(line):
            slots[slot[1]] += [_SPACE.sub(" ", choice) for choice in slot[2].split()]
        elif not line.startswith("# "):
            frames.append((number, line.strip()))
    for number, frame in frames:
        rng = random.Random(frame)
        made = (_made(frame, number, slots, rng) for _ in range(_COPIES))
        yield from {sentence.text: sentence for sentence in made}.values()

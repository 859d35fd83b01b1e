"""A sentence on each line, then a string with one of b, m, e, s for each character."""

import re
from collections.abc import Iterator, Sequence

from zhtag.text.delimited import split_cells
from zhtag_export.corpora.lines import filled, without_title
from zhtag_export.corpora.notes import Note, warn
from zhtag_export.corpora.sentence import LineError, Sentence, Span, trimmed
from zhtag_export.corpora.tags import spans_of

TAGGED = re.compile(r'(.+?)[\t,;]"?([bmesBMES](?: ?[bmesBMES])*)"?[\s,;]*')


def read_tagged(lines: Sequence[str], note: Note = warn) -> Iterator[Sentence]:
    for number, line in filled(without_title(lines, lambda line: not TAGGED.fullmatch(line), note)):
        if not (match := TAGGED.fullmatch(line)):
            raise LineError(number, "expected text, a tab, and one of b, m, e, s for each character")
        text, tags = match[1], match[2].replace(" ", "")
        if len(text) != len(tags) and text.startswith('"'):
            text = split_cells(text, "\t")[0]
        places = [
            Span(at, at + 1)
            for at, character in enumerate(text)
            if len(text) == len(tags) or character.strip()
        ]
        if len(places) != len(tags):
            raise LineError(number, f"the text has {len(text)} characters but there are {len(tags)} tags")
        yield Sentence(text, number, trimmed(text, spans_of(tags, places)))

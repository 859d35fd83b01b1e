"""Which spans of a document a redaction replaces."""

from collections.abc import Container
from itertools import pairwise

from zhtag.rules.match import Match
from zhtag.tasks.entities.overlaps import settle, to_units
from zhtag.tasks.redaction.replacing import PERSON, with_mentions
from zhtag.tasks.spans import ranges
from zhtag.text.document import Document


def spans_to_redact(
    document: Document, entries: list[Match], ranked: list[list[Match]], labels: Container[str]
) -> list[Match]:
    """The spans with one of `labels`, and their other mentions in the same text.

    Only a dictionary entry can shield text under another label: an organisation does not hide a name in it.
    """
    wanted = [[span for span in spans if span.label in labels] for spans in ranked]
    spans = [span for span in settle([entries, *wanted], keep_remainders=True) if span.label in labels]
    starts, ends = ranges(spans)
    starts, ends = document.starts.take(starts), document.ends.take(ends - 1)
    written = [_at(*row) for row in zip(spans, starts.tolist(), ends.tolist(), strict=True)]

    mentions: list[Match] = []
    firsts = starts.searchsorted(document.origins).tolist()
    for (origin, stop), (low, high) in zip(pairwise(document.origins), pairwise(firsts), strict=True):
        own = [_at(span, span.start - origin, span.end - origin) for span in written[low:high]]
        found = with_mentions(document.spelt[origin:stop], own, names=PERSON in labels)
        mentions += [_at(span, span.start + origin, span.end + origin) for span in found]

    values = {span[:2]: span.value for span in written}
    mentions = [span._replace(value=values.get(span[:2])) for span in mentions]
    return to_units(mentions, document, document.edges, greedy=True)


def _at(span: Match, start: int, end: int) -> Match:
    return Match(start, end, span.label, span.score, span.value)

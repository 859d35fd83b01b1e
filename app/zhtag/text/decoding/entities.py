"""An entities head's best spans."""

import numpy as np

from zhtag.text.arrays import Bytes, Floats
from zhtag.text.decoding.probabilities import entity_probabilities
from zhtag.text.decoding.schemes import Scheme
from zhtag.text.decoding.viterbi import best_path
from zhtag.text.recognisers.found import Found


def best_entities(logits: Floats, edges: Bytes, scheme: Scheme) -> list[Found]:
    scores = scheme.masked(logits, edges)
    path = best_path(scores, edges, scheme)
    opens = scheme.opens.take(path)
    starts = opens.nonzero()[0]
    if not len(starts):
        return []
    stops = np.concatenate([(opens | (path == 0)).nonzero()[0], [len(path)]])
    ends = stops[stops.searchsorted(starts, "right")]
    chances = entity_probabilities(scores, edges, scheme, path, starts, ends).round(4).tolist()
    labels = [scheme.labels[label][2:] for label in path[starts].tolist()]
    return list(map(Found, starts.tolist(), ends.tolist(), labels, chances))

from itertools import product

import numpy as np
import pytest

from zhtag.core.viterbi import Lattice
from zhtag.text.edges import CUT, FREE, JOIN, WORD_CUT
from zhtag.text.schemes import bio, bmes

BIO = ["O", "B-A", "I-A", "B-C", "I-C"]


def legal_bmes(tags, edges):
    ends = [True, *(tag in "ES" for tag in tags)]
    starts = [*(tag in "BS" for tag in tags), True]
    return ends == starts and all(
        edge == FREE or cut == (edge != JOIN) for edge, cut in zip(edges, ends, strict=True)
    )


def entities_of(tags):
    spans = []
    for at, tag in enumerate(tags):
        if tag[0] == "B":
            spans.append((at, at + 1, tag[2:]))
        elif tag[0] == "I":
            if not spans or spans[-1][1:] != (at, tag[2:]):
                return None
            spans[-1] = (spans[-1][0], at + 1, tag[2:])
    return spans


def legal_bio(tags, edges):
    spans = entities_of(tags)
    return spans is not None and all(
        JOIN not in (edges[start], edges[end]) and CUT not in edges[start + 1 : end]
        for start, end, _ in spans
    )


def problem(rng, size, labels, spread=2):
    edges = rng.choice([FREE, JOIN, WORD_CUT, CUT], size + 1, p=[0.6, 0.2, 0.1, 0.1]).astype(np.uint8)
    edges[[0, -1]] = CUT
    return rng.normal(0, spread, (size, len(labels))).astype(np.float32), edges


def masked(logits, edges, scheme):
    return logits + scheme.masks[edges[:-1] * 4 + edges[1:]]


def learn(rng, labels, learned):
    return rng.normal(0, 2, (len(labels), len(labels))).tolist() if learned else None


def all_legal(logits, edges, labels, legal, transitions=None):
    rows, edges = logits.tolist(), edges.tolist()
    for path in product(range(len(labels)), repeat=len(rows)):
        if legal([labels[each] for each in path], edges):
            moves = [
                (path[at - 1], path[at]) for at in range(1, len(path)) if transitions and edges[at] != CUT
            ]
            own = sum(row[label] for row, label in zip(rows, path, strict=True))
            yield own + sum(transitions[a][b] for a, b in moves), list(path)


SCHEMES = [(bmes, "BMES", legal_bmes), (bmes, "SEBM", legal_bmes), (bio, BIO, legal_bio)]


@pytest.mark.parametrize(("make", "labels", "legal"), SCHEMES)
@pytest.mark.parametrize("learned", [False, True])
def test_the_path_is_brute_forces(make, labels, legal, learned):
    rng = np.random.default_rng(0)
    transitions = learn(rng, labels, learned)
    scheme = make(labels, transitions)
    for size in [1, 2, 3, 4, 5] * 20 + [6] * 5:
        logits, edges = problem(rng, size, labels)
        expected = max(all_legal(logits, edges, labels, legal, transitions))[1]
        assert Lattice(logits, edges, scheme).best_path().tolist() == expected


@pytest.mark.parametrize(("make", "labels", "legal"), SCHEMES)
@pytest.mark.parametrize("bias", [0, 4])
def test_the_path_of_a_long_text_is_the_best(make, labels, legal, bias):
    rng, scheme = np.random.default_rng(1), make(labels)
    for size in (30, 300, 12000):
        logits, edges = problem(rng, size, labels)
        logits[:, 2] += bias  # A label that cannot start a span makes faults far from their cure.
        scores = masked(logits, edges, scheme)
        best = scores[0].astype(float)
        for at in range(1, size):
            best = (best[:, None] + scheme.transitions[edges[at]]).max(axis=0) + scores[at]
        path = Lattice(logits, edges, scheme).best_path()
        assert legal([labels[each] for each in path], edges.tolist())
        assert logits[np.arange(size), path].sum(dtype=float) == pytest.approx(best.max(), abs=1e-3)


@pytest.mark.parametrize(("make", "labels", "legal"), SCHEMES)
@pytest.mark.parametrize("period", [1, 3, 2000])
def test_a_long_stretch_under_learned_transitions_gets_the_best_path(make, labels, legal, period):
    rng = np.random.default_rng(period)
    for size in (600, 1501):
        scheme = make(labels, learn(rng, labels, True))
        logits, edges = problem(rng, size, labels)
        logits = logits[np.arange(size) % period]  # Repeated text has many equally good paths.
        edges[1:-1][edges[1:-1] == CUT] = FREE
        scores = masked(logits, edges, scheme)
        best = scores[0].astype(float)
        for at in range(1, size):
            best = (best[:, None] + scheme.transitions[edges[at]]).max(axis=0) + scores[at]
        path = Lattice(logits, edges, scheme).best_path()
        moves = scheme.transitions[edges[1:-1], path[:-1], path[1:]].sum(dtype=float)
        assert legal([labels[each] for each in path], edges.tolist())
        assert scores[np.arange(size), path].sum(dtype=float) + moves == pytest.approx(best.max(), abs=1e-3)


@pytest.mark.parametrize("spread", [1, 8])
@pytest.mark.parametrize("learned", [False, True])
def test_a_score_is_the_share_of_legal_sequences_with_that_entity(spread, learned):
    rng, checked = np.random.default_rng(2), 0
    transitions = learn(rng, BIO, learned)
    scheme = bio(BIO, transitions)
    for size in [1, 3, 4, 5] * 15:
        logits, edges = problem(rng, size, BIO, spread)
        logits[:, 0] += spread
        lattice = Lattice(logits, edges, scheme)
        path = lattice.best_path()
        if not (found := entities_of([BIO[each] for each in path])):
            continue
        paths = [
            (np.exp(total), entities_of([BIO[each] for each in one]))
            for total, one in all_legal(logits, edges, BIO, legal_bio, transitions)
        ]
        expected = [
            sum(weight for weight, spans in paths if span in spans) / sum(weight for weight, _ in paths)
            for span in found
        ]
        assert [span[:2] for span in lattice.entities(0, size)] == [span[:2] for span in found]
        assert lattice.chances(lattice.entities(0, size)) == pytest.approx(expected, abs=1e-3)
        checked += len(found)
    assert checked > 20


def test_distant_text_has_no_say_in_a_score():
    logits, edges = problem(np.random.default_rng(3), 300, BIO)
    edges[150] = CUT
    whole, half = Lattice(logits, edges, bio(BIO)), Lattice(logits[:150], edges[:151], bio(BIO))
    found = half.entities(0, 150)
    assert found == whole.entities(0, 150)
    assert half.chances(found) == pytest.approx(whole.chances(found), abs=1e-6)

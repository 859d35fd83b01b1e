"""Timing several things in turns, so that a noisy machine slows them all alike."""

import statistics
from collections.abc import Callable, Sequence
from itertools import cycle, islice

Timer = Callable[[Sequence[str]], float]  # Its seconds for these texts.

_TURN_SECONDS = 0.7
_TRIAL = 64  # Sentences.


def speeds(timers: dict[str, Timer], texts: list[str], rounds: int) -> dict[str, float]:
    """Characters a second, by the median turn."""
    shares = {}
    for name, timer in timers.items():
        timer(texts[:_TRIAL])  # Warms it up.
        trials = max(round(_TURN_SECONDS / timer(texts[_TRIAL : 2 * _TRIAL])), 1)
        shares[name] = list(islice(cycle(texts), trials * _TRIAL))
    turns = [{name: timer(shares[name]) for name, timer in timers.items()} for _ in range(rounds)]
    return {
        name: sum(map(len, share)) / statistics.median(turn[name] for turn in turns)
        for name, share in shares.items()
    }

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from zhtag.model.batches import Job, WindowQueue, shared_places


def job(*lengths):
    windows = [(length + 2, 1000 * at, 1000 * at + length, 0, 0) for at, length in enumerate(lengths)]
    return Job(None, np.array(windows, np.intp).reshape(-1, 5), [])


def windows_of(parts):
    return [(each, size, start) for each, windows in parts for size, start, *_ in windows.tolist()]


def queue_of(*jobs):
    queue = WindowQueue()
    for each in jobs:
        queue.add(each)
    return queue


@given(st.lists(st.lists(st.integers(1, 126), max_size=20), max_size=12), st.integers(1, 2000))
def test_every_window_runs_once_within_the_budget(lengths, budget):
    jobs = [job(*each) for each in lengths]
    expected = set(windows_of((each, each.windows) for each in jobs))
    queue, taken = queue_of(*jobs), []
    while queue:
        batch = queue.take(budget)
        assert batch.sizes == [size for _, size, _ in windows_of(batch.parts)]
        assert len(batch) == 1 or len(batch) * max(batch.sizes) <= budget
        taken += windows_of(batch.parts)
        assert queue.tokens == sum(size for _, size, _ in expected - set(taken))
    assert len(taken) == len(expected) and set(taken) == expected


def test_a_short_text_does_not_wait_for_long_documents():
    short = job(5)
    queue = queue_of(job(*[126] * 500), job(*[126] * 500), short)
    assert short in queue.take(768).jobs + queue.take(768).jobs


def test_windows_of_a_length_go_together():
    queue = queue_of(*(job(length) for length in [126, 6] * 4))
    assert [queue.take(512).sizes for _ in range(2)] == [[128] * 4, [8] * 4]


@given(st.lists(st.integers(3, 128), min_size=1, max_size=60))
def test_windows_that_share_rows_neither_overlap_nor_cross_a_rows_end(sizes):
    row = max(sizes)
    spans = [range(place, place + size) for place, size in zip(shared_places(sizes, row), sizes, strict=True)]
    assert len({at for span in spans for at in span}) == sum(sizes)
    assert all(span[0] // row == span[-1] // row < len(sizes) for span in spans)


def test_short_windows_fill_the_rows_of_longer_ones():
    assert shared_places([10, 3, 7, 4, 6], 10) == [0, 17, 10, 26, 20]

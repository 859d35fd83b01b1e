from hypothesis import given
from hypothesis import strategies as st

from zhtag.model.batches import Job, WindowQueue, shared_places, width
from zhtag.text.windows import Window


def job(*lengths):
    return Job(
        None,
        [Window(length + 2, 1000 * at, 1000 * at + length, 0, 0) for at, length in enumerate(lengths)],
        [],
    )


def queue_of(*jobs):
    queue = WindowQueue()
    for each in jobs:
        queue.add(each)
    return queue


@given(st.lists(st.lists(st.integers(1, 126), max_size=20), max_size=12), st.integers(1, 2000))
def test_every_window_runs_once_within_the_budget(lengths, budget):
    jobs = [job(*each) for each in lengths]
    expected = {(each, window) for each in jobs for window in each.waiting}
    queue, taken = queue_of(*jobs), []
    while queue:
        batch = queue.take(budget)
        assert width(batch) == max(window.size for _, window in batch)
        assert len(batch) == 1 or len(batch) * width(batch) <= budget
        taken += batch
        assert queue.tokens == sum(window.size for _, window in expected - set(taken))
    assert len(taken) == len(expected) and set(taken) == expected


def test_a_short_text_does_not_wait_for_long_documents():
    short = job(5)
    queue = queue_of(job(*[126] * 500), job(*[126] * 500), short)
    assert short in dict(queue.take(768) + queue.take(768))


def test_windows_of_a_length_go_together():
    queue = queue_of(*(job(length) for length in [126, 6] * 4))
    assert [[window.size for _, window in queue.take(512)] for _ in range(2)] == [[128] * 4, [8] * 4]


@given(st.lists(st.integers(3, 128), min_size=1, max_size=60))
def test_windows_that_share_rows_neither_overlap_nor_cross_a_rows_end(sizes):
    row = max(sizes)
    spans = [range(place, place + size) for place, size in zip(shared_places(sizes, row), sizes, strict=True)]
    assert len({at for span in spans for at in span}) == sum(sizes)
    assert all(span[0] // row == span[-1] // row < len(sizes) for span in spans)


def test_short_windows_fill_the_rows_of_longer_ones():
    assert shared_places([10, 3, 7, 4, 6], 10) == [0, 17, 10, 26, 20]

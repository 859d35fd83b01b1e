import itertools
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from zhtag.text.lexicon import LONGEST_WORD, Lexicon, pair_keys

TOKENS = st.sampled_from([5, 6, 65535])
LISTED = st.lists(
    st.tuples(st.lists(TOKENS, min_size=2, max_size=LONGEST_WORD), st.integers(0, 15)), max_size=30
)
TEXTS = st.lists(TOKENS | st.sampled_from([0, 3]), min_size=1, max_size=40)


def stored_and_read(listed, pairs=()):
    rows = np.array([word + [0] * (LONGEST_WORD - len(word)) for word, _ in listed], np.int32)
    kinds = np.array([1 << kind for _, kind in listed], np.uint16)
    keys = pair_keys(np.array(pairs, np.int32))
    return Lexicon(Lexicon.build(rows.reshape(-1, LONGEST_WORD), kinds, keys).arrays())


@given(LISTED, TEXTS)
def test_matches_are_those_of_a_plain_search(listed, text):
    text = text + (listed[0][0] if listed else [])
    wanted = np.zeros((len(text), 3, 4, 16), np.uint8)
    for word, kind in listed:
        for start in range(len(text)):
            if text[start : start + len(word)] == word:
                for offset, place in enumerate([0, *[1] * (len(word) - 2), 2]):
                    wanted[start + offset, place, min(len(word), 5) - 2, kind] = 1
    matches = stored_and_read(listed).features(np.array([text], np.int32)).matches
    assert np.array_equal(matches[0], wanted.reshape(len(text), -1))


@given(st.lists(TOKENS, max_size=5), TEXTS)
def test_each_known_pair_has_its_own_number_on_both_sides(known, text):
    numbers = {pair: index for index, pair in enumerate(sorted({*itertools.pairwise(known)}), 1)}
    between = [0, *(numbers.get(pair, 0) for pair in itertools.pairwise(text)), 0]
    pairs = stored_and_read([], known).features(np.array([text], np.int32)).pairs
    assert pairs[0].T.tolist() == [between[:-1], between[1:]]


def test_a_node_with_many_children_finds_just_those():
    seconds = np.random.default_rng(0).choice(np.arange(6, 3000), 1000, replace=False).tolist()
    lexicon = stored_and_read([([5, second], 0) for second in seconds])
    found = [second for second in range(3000) if lexicon.kinds_of(np.array([5, second], np.int32))]
    assert found == sorted(seconds)


def test_threads_may_search_while_others_fill_branches():
    rng = np.random.default_rng(0)
    listed = [(word, 0) for word in rng.integers(5, 400, (20_000, 2)).tolist()]
    texts = list(rng.integers(5, 400, (400, 3), np.int32).repeat(2000, axis=0).reshape(400, -1))
    alone, shared = stored_and_read(listed), stored_and_read(listed)
    with ThreadPoolExecutor(4) as pool:
        for text, found in zip(texts, pool.map(shared.words, texts), strict=True):
            assert np.array_equal(found, alone.words(text))

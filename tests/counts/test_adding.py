import gc
import pickle
import weakref
from concurrent.futures import ThreadPoolExecutor
from unittest import mock

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import assert_same_table, documents, split

import fastcolloc as fc

batches = st.lists(documents, min_size=1, max_size=5)
windows = st.sampled_from([1, (0, 3), "document"])


def joined(parts):
    return [document for part in parts for document in part]


@given(batches, st.booleans())
def test_ngram_tables_add_up_to_the_joined_corpus(parts, df):
    expected = fc.count_ngrams(joined(parts), (1, 4), df=df)
    assert_same_table(sum(fc.count_ngrams(part, (1, 4), df=df) for part in parts), expected)
    counter = fc.NgramCounter((1, 4), df=df)
    for part in parts:
        counter.update(iter(part))
    assert_same_table(counter.result(), expected)


@given(batches, windows)
def test_pair_tables_add_up_to_the_joined_corpus(parts, window):
    expected = fc.count_pairs(joined(parts), window)
    assert_same_table(sum(fc.count_pairs(part, window) for part in parts), expected)
    counter = fc.PairCounter(window)
    for part in parts:
        counter.update(part)
        counter = pickle.loads(pickle.dumps(counter))
    assert_same_table(counter.result(), expected)


@given(batches)
def test_weighted_tables_add_up_to_rounding(parts):
    counter = fc.PairCounter(3, weights="harmonic")
    for part in parts:
        counter.update(part)
        counter.result()
    expected = fc.count_pairs(joined(parts), 3, weights="harmonic")
    assert dict(counter.result().items()) == pytest.approx(dict(expected.items()), rel=1e-14)


def test_long_rows_of_a_large_vocabulary():
    words = list(map(str, range(5000)))
    a, b = [words, words[::-1]], [words[1000:], words[::7]]
    assert_same_table(fc.count_ngrams(a, 16) + fc.count_ngrams(b, 16), fc.count_ngrams(a + b, 16))


def test_tags_survive():
    total = fc.count_ngrams([[("a", "X"), "b"]]) + fc.count_ngrams([["c", ("a", "Y")]])
    assert total.vocabulary.tags == ("X", "Y", None, None)


DOCS = split("a b c | a b")


@pytest.mark.parametrize(
    ("a", "b", "message"),
    [
        (fc.count_ngrams(DOCS), fc.count_ngrams(DOCS, min_count=2), "pruned"),
        (fc.count_ngrams(DOCS, df=True), fc.count_ngrams(DOCS, min_df=2), "pruned"),
        (fc.count_pairs(DOCS), fc.count_pairs(DOCS).filter(min_count=2), "pruned"),
        (fc.count_ngrams(DOCS), fc.count_ngrams(DOCS, (2, 3)), r"n=\(2, 3\)"),
        (fc.count_ngrams(DOCS), fc.count_ngrams(DOCS, df=True), "df=True"),
        (fc.count_pairs(DOCS), fc.count_pairs(DOCS, 2), r"window=\(2, 2\)"),
        (fc.count_pairs(DOCS), fc.count_pairs(DOCS, weights="linear"), "linear"),
        (fc.count_pairs(DOCS), fc.count_ngrams(DOCS), "cannot add .*Counts to"),
    ],
)
def test_what_cannot_be_exact_is_refused(a, b, message):
    for left, right in [(a, b), (b, a)]:
        with pytest.raises((ValueError, TypeError), match=message):
            left + right


@pytest.mark.parametrize("counter", [fc.NgramCounter(), fc.PairCounter((0, 1))])
def test_a_failed_update_changes_nothing(counter):
    def failing():
        yield ["a", "b"]
        raise OSError("lost")

    counter.update(DOCS)
    with pytest.raises(OSError, match="lost"):
        counter.update(failing())
    with (
        mock.patch.object(type(counter.result()), "_add_up", side_effect=MemoryError),
        pytest.raises(MemoryError),
    ):
        counter.update([list("abcdefgh")])
    assert counter.result() == {("a", "b"): 2, ("b", "c"): 1}


def test_a_counter_keeps_no_text():
    ids = np.arange(10, dtype=np.int32)
    alive, counter = weakref.ref(ids), fc.NgramCounter()
    counter.update(fc.Corpus.from_ids(ids))
    del ids
    gc.collect()
    assert alive() is None


def test_a_counter_adds_each_row_a_bounded_number_of_times():
    add, n_added = fc.NgramCounts._add_up, []

    def recording(tables):
        n_added.append(sum(map(len, tables)))
        return add(tables)

    counter = fc.NgramCounter()
    with mock.patch.object(fc.NgramCounts, "_add_up", staticmethod(recording)):
        for batch in range(200):
            counter.update([[f"{batch}.{i}" for i in range(101)]])
        assert len(counter.result()) == 20_000
    assert sum(n_added) < 4 * 20_000


def test_counters_check_their_options_at_once():
    with pytest.raises(ValueError, match="n must be"):
        fc.NgramCounter(17)
    with pytest.raises(ValueError, match="memory must be"):
        fc.PairCounter(memory=1)


@pytest.mark.parametrize("count", [fc.count_ngrams, fc.count_pairs])
def test_sum_adds_each_row_a_bounded_number_of_times(count):
    batches = [[[f"{batch}.{i}" for i in range(30)]] for batch in range(300)]
    tables = list(map(count, batches))
    kind, n_added = type(tables[0]), []
    add = kind._add_up

    def recording(some):
        n_added.append(sum(map(len, some)))
        return add(some)

    with mock.patch.object(kind, "_add_up", staticmethod(recording)):
        total = sum(tables)
        assert_same_table(total, count([batch[0] for batch in batches]))
    assert sum(n_added) < 4 * len(total)


def test_two_sums_that_share_a_start_stay_apart():
    large = fc.count_ngrams([list(map(str, range(1000)))])
    start = large + fc.count_ngrams([["a", "b"]])
    one, other = start + fc.count_ngrams([["c", "d"]]), start + fc.count_ngrams([["a", "b"]])
    assert [(t["a", "b"], ("c", "d") in t) for t in (one, other, start)] == [
        (1, True),
        (2, False),
        (1, False),
    ]
    with pytest.raises(ValueError, match="same way"):
        large + fc.count_ngrams([["a", "b"]]) + fc.count_ngrams([["a", "b"]], 1)


@pytest.mark.parametrize("make", [fc.NgramCounter, lambda: fc.PairCounter((0, 1))])
def test_threads_that_share_a_counter_lose_no_batch(make):
    counter, words = make(), list(map(str, range(20_000)))
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda _: (counter.update([words]), len(counter.result())), range(24)))
    assert set(counter.result().values()) == {24}

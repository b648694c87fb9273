"""Saved corpora, corpora on disk, and a cluster. All but the first need --large FOLDER."""

import multiprocessing
import threading
from collections import Counter
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import numpy as np
import pyarrow as pa
import pytest
from corpora import zipf_ids
from racing import median_time, status_mb, with_peak_memory

import fastcolloc as fc

BLOCK = 10**6
DOCUMENT = 50


@pytest.fixture(scope="module")
def folder(request):
    if (folder := request.config.getoption("large")) is None:
        pytest.skip("needs --large FOLDER")
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def growing_block(index):
    """A million ids. The vocabulary grows by Heaps' law, to 110,000 words at 19 million tokens."""
    n_words = int(110_000 * ((index + 1) / 19) ** 0.6)
    return zipf_ids(np.random.default_rng(index), BLOCK, n_words)


@pytest.fixture(scope="module")
def billion(folder):
    """The path of a saved corpus. It is made once, and kept."""
    path, raw = folder / "billion.fc", folder / "billion.int32"
    if not path.exists():
        with raw.open("wb") as file, ThreadPoolExecutor(2) as pool:
            file.writelines(pool.map(growing_block, range(1000)))
        offsets = np.arange(0, 1000 * BLOCK + 1, DOCUMENT)
        fc.Corpus.from_ids(np.memmap(raw, np.int32, "r"), offsets, out=path)
        raw.unlink()
    return path


@pytest.fixture(scope="module")
def text_files(folder, billion):
    """The first 190 million tokens, as ten files of text."""
    paths = [folder / f"text-{i}.txt" for i in range(10)]
    if not paths[-1].exists():
        corpus = fc.load(billion)
        words = pa.array([f"{i:x}{end}" for i in range(len(corpus.vocabulary)) for end in " \n"])
        for path, ids in zip(paths, corpus.ids[: 190 * BLOCK].reshape(10, -1), strict=True):
            places = 2 * ids
            places[DOCUMENT - 1 :: DOCUMENT] += 1
            path.write_bytes(words.take(places).buffers()[2])
    return paths


def ngrams(corpus, min_count=5, **options):
    return fc.count_ngrams(corpus, (2, 5), min_count=min_count, **options)


def test_opening(race, text_file, corpus, tmp_path):
    fc.save(corpus, tmp_path / "saved")
    race.ours("opening a saved corpus", lambda: fc.load(tmp_path / "saved"))

    def read():
        return fc.read(text_file, tokenizer="whitespace")

    race.peer("reading its text", read, lambda a, b: np.array_equal(a.ids, b.ids), need=10)
    first_use = median_time(lambda: fc.load(tmp_path / "saved").n_tokens)
    race.note(f"with the check of all contents at first use: {first_use:.3f} s")


def count_within_budget(path):
    """In a process of its own: the MB of the result, and of the process without mapped files."""
    peaks, done = [0], threading.Event()

    def watch():
        while not done.wait(0.01):
            peaks.append(status_mb("RssAnon"))

    threading.Thread(target=watch, daemon=True).start()
    corpus = fc.load(path)
    table = ngrams(corpus, 50, memory="2GB")
    done.set()
    result = sum(table.ids(n).nbytes for n in range(2, 6)) + table.counts.nbytes
    return len(corpus.vocabulary), len(table), result / 1e6, max(peaks), table["1", "2"]


def test_a_billion_tokens(race, billion, corpus):
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        n_words, n_rows, result, peak, count = race.ours(
            "a billion tokens on disk to 2- to 5-grams, in 2 GB",
            lambda: process.submit(count_within_budget, billion).result(),
            rounds=1,
            warm_up=lambda: (process.submit(median_time, int).result(), len(fc.load(billion))),
        )
    blocks = fc.load(billion).ids.reshape(1000, -1, DOCUMENT)
    assert count == sum(np.count_nonzero((b[:, :-1] == 1) & (b[:, 1:] == 2)) for b in blocks)
    seconds = median_time(lambda: ngrams(corpus), 5) / corpus.n_tokens * 1000 * BLOCK
    race.against("as many tokens of the main corpus", seconds, need=1 / 3)
    race.note(f"{n_words:,} words; {n_rows:,} rows seen 50 times or more")
    race.note(f"peak without the mapped file: {peak:,.0f} MB (need {2500 + result:,.0f})")


def test_ten_times_the_tokens(race, billion):
    whole = fc.load(billion)
    small, large = (whole[: millions * BLOCK // DOCUMENT] for millions in (19, 190))
    race.ours("190 million tokens to 2- to 5-grams", lambda: ngrams(large), rounds=2)
    race.against("19 million", median_time(lambda: ngrams(small), 5), need=1 / 13)
    if memory := with_peak_memory(lambda: ngrams(small))[1]:
        race.note(f"memory, with the result, grows {race.memory / memory:.1f}x (need 13)")


def test_more_than_2_to_the_31_tokens(race, folder):
    period, n_periods = [0] * 970 + list(range(1, 31)), 2_300_000
    raw, path = folder / "periodic.uint16", folder / "periodic.fc"
    with raw.open("wb") as file:
        file.writelines([np.tile(np.array(period, np.uint16), 10_000)] * (n_periods // 10_000))
    corpus = fc.Corpus.from_ids(np.memmap(raw, np.uint16, "r"), out=path)
    raw.unlink()

    def by_construction(count):
        one, two = count(list(map(str, period))), count(list(map(str, period * 2)))
        return {key: one[key] + (two[key] - one[key]) * (n_periods - 1) for key in two}

    bigrams = by_construction(lambda words: Counter(zip(words, words[1:], strict=False)))  # noqa: RUF007
    trigrams = by_construction(
        lambda words: Counter(zip(words, words[1:], words[2:], strict=False))
    )
    table, pairs = race.ours(
        "2.3 billion tokens to 2- and 3-grams, and to pairs",
        lambda: (fc.count_ngrams(corpus, (2, 3)), fc.count_pairs(corpus, (0, 1))),
        rounds=1,
        warm_up=lambda: None,
    )
    path.unlink()
    assert table == bigrams | trigrams
    assert pairs == bigrams
    assert table["0", "0", "0"] > 2**31
    race.note(f"all counts as constructed; the largest is {table.counts.max():,}")


@pytest.mark.parametrize("work", ["2- to 5-grams", "the window-5 matrix"])
def test_cluster(race, text_files, work):
    from distributed import Client, LocalCluster

    from fastcolloc import distributed

    def run(library, paths):
        corpus = library.read(paths, tokenizer="whitespace")
        if work == "the window-5 matrix":
            return library.count_pairs(corpus, 5).matrix.data
        return library.count_ngrams(corpus, (2, 5), min_count=5).counts

    def n_bytes_sent():
        return sum(
            client.run(lambda dask_worker: dask_worker.transfer_outgoing_bytes_total).values()
        )

    def warm_up():
        run(distributed, text_files[0])
        sent.append(n_bytes_sent())

    sent = []
    options = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": None}
    with LocalCluster(host="127.0.0.1", **options) as cluster, Client(cluster) as client:
        race.ours(
            f"190 million tokens of text to {work}, on two Dask workers",
            lambda: run(distributed, text_files),
            rounds=1,
            warm_up=warm_up,
        )
        n_bytes = n_bytes_sent() - sent[0]
    race.peer(
        "two local threads",
        lambda: run(fc, text_files),
        np.array_equal,
        need=1 / 3,
        warm_up=lambda: run(fc, text_files[0]),
    )
    race.note(f"{n_bytes / (190 * BLOCK):.1f} bytes a token left a worker, the result included")

"""The corpora that benchmarks run on."""

import gc
import re
import shutil
from contextlib import contextmanager

import fsspec
import numpy as np

WORD = re.compile(r"\w+(?:['’]\w+)*")


def uncompressed(source, path):
    with fsspec.open(source, compression="infer") as given, path.open("wb") as out:
        shutil.copyfileobj(given, out)
    return path


def tokenised(source, path):
    with source.open(encoding="utf-8-sig") as lines, path.open("w", encoding="utf-8") as out:
        documents = (WORD.findall(line.lower()) for line in lines)
        out.writelines(" ".join(words) + "\n" for words in documents if words)
    return path


def zipf_ids(rng, size, n_words):
    """Ids whose frequency falls as 1/rank. A third follow from the one before, to make phrases."""
    ids = (n_words ** rng.random(size)).astype(np.int64) - 1
    for _ in range(2):
        follows = np.flatnonzero(rng.random(size - 1) < 1 / 6)
        ids[follows + 1] = np.minimum(ids[follows] * 3 // 2 + 1, n_words - 1)
    return ids.astype(np.int32)


def zipf_text(path, n_words, size=4_000_000):
    rng = np.random.default_rng(0)
    ids = zipf_ids(rng, size, n_words)
    ends = np.where(rng.random(size) < 1 / 40, "\n", " ")
    ends[-1] = "\n"
    path.write_text("".join(map("w{:x}{}".format, ids.tolist(), ends.tolist())), "utf-8")
    return path


@contextmanager
def token_lists(path):
    """The documents as lists of strings, hidden from the collector so that no one pays for it."""
    with path.open(encoding="utf-8") as lines:
        documents = [line.split() for line in lines]
    gc.collect()
    gc.freeze()
    try:
        yield documents
    finally:
        gc.unfreeze()

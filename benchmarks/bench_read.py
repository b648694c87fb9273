"""What Kiwi costs on the way in."""

import lzma
import os
from itertools import islice
from pathlib import Path

import numpy as np
import pytest

import fastcolloc as fc


def test_kiwi(race):
    kiwipiepy = pytest.importorskip("kiwipiepy")
    if "FASTCOLLOC_DATA" not in os.environ:
        pytest.skip("FASTCOLLOC_DATA is not set")
    path = Path(os.environ["FASTCOLLOC_DATA"], "korean.txt.xz")
    with lzma.open(path, "rt", encoding="utf-8") as lines:
        texts = [line.removesuffix("\n") for line in islice(lines, 5000)]
    kiwi = kiwipiepy.Kiwi()
    race.ours(
        f"Analyse {len(texts):,} Korean reviews",
        lambda: fc.Corpus.from_texts(texts, tokenizer="kiwi", punctuation="keep"),
        rounds=3,
    )
    race.peer(
        "Kiwi alone, keeping nothing",
        lambda: list(map(len, kiwi.tokenize(texts))),
        lambda corpus, sizes: np.diff(corpus.offsets).tolist() == sizes,
        need=1 / 1.2,
    )

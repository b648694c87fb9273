"""What a table's format, or Kiwi, costs on the way in."""

import csv
import json
import lzma
import os
from collections import deque
from itertools import islice
from pathlib import Path

import numpy as np
import pytest

import fastcolloc as fc


def write_csv(file, texts):
    rows = csv.writer(file)
    rows.writerow(["id", "text"])
    rows.writerows(enumerate(texts))


def write_jsonl(file, texts):
    records = ({"id": number, "text": text} for number, text in enumerate(texts))
    file.writelines(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


FORMATS = {
    "csv": (write_csv, csv.reader),
    "jsonl": (write_jsonl, lambda file: map(json.loads, file)),
}


def same_corpus(ours, theirs):
    return (
        ours.vocabulary == theirs.vocabulary
        and np.array_equal(ours.ids, theirs.ids)
        and np.array_equal(ours.offsets, theirs.offsets)
    )


@pytest.mark.parametrize("format", FORMATS)
def test_table(race, raw_file, tmp_path, format):
    write, parse = FORMATS[format]
    path = tmp_path / f"table.{format}"
    with raw_file.open(encoding="utf-8") as lines, path.open("w", -1, "utf-8", newline="") as file:
        write(file, (line.removesuffix("\n") for line in lines))

    def parser_then_plain_file():
        with path.open(encoding="utf-8", newline="") as file:
            deque(parse(file), maxlen=0)
        return fc.read(raw_file)

    race.ours(f"Read {format}", lambda: fc.read(path, column="text"), rounds=3)
    race.peer("its parser, then the plain file", parser_then_plain_file, same_corpus, need=1 / 1.3)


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

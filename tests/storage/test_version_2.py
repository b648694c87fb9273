"""Files of format version 2, which hold text, layers, heads and metadata."""

import json
import pickle
import struct
import zlib
from pathlib import Path

import numpy as np
import pytest

import fastcolloc as fc

SAVED = Path(__file__).parents[1] / "saved"


def read_version(path):
    return struct.unpack_from("<I", path.read_bytes(), 16)[0]


@pytest.mark.parametrize("name", ["treebank-v2.fc", "treebank-v2.pickle"])
def test_a_saved_treebank_still_opens(name):
    """These files are never made again."""
    path = SAVED / name
    corpus = fc.load(path) if path.suffix == ".fc" else pickle.loads(path.read_bytes())
    assert list(corpus) == [["Cats/NOUN", "sleep/VERB", None], ["밤/NOUN"]]
    assert [corpus.text(0), corpus.text(0, 1, 2), corpus.text(1)] == ["Cats sleep.", "sleep", "밤"]
    assert corpus.layers == ("word", "tag", "form", "lemma", "upos", "xpos", "deprel")
    assert corpus.view("lemma", tag="xpos")[0] == ["cat/NNS", "sleep/VBP", None]
    assert dict(fc.count_dependencies(corpus, ["nsubj"])) == {("sleep/VERB", "Cats/NOUN"): 1}
    assert {name: list(map(str, column)) for name, column in corpus.meta.items()} == {
        "sent_id": ["a", ""],
        "year": ["1999", "2001"],
        "stars": ["4.5", "nan"],
        "ok": ["True", "False"],
        "day": ["2019-08-01", "NaT"],
    }
    assert corpus.sources.tolist() == ["a.conllu"] * 2


def test_saved_sentences_still_know_how_they_were_spelt():
    corpus = fc.load(SAVED / "sentences-v2.fc")
    assert [corpus.text(i) for i in range(len(corpus))] == ["Mr. Grey’s here.", "Yes!", ""]
    assert corpus.meta["parent"].tolist() == [0, 0, 1]
    assert len(fc.concordance(corpus, "MR. GREY’S")) == 1


def test_a_saved_merger_still_has_its_tag():
    merger = fc.load(SAVED / "merger-v2.fc")
    assert merger.merge([("가능", "NNG"), ("성", "XSN")]) == [("가능성", "NNG")]


def test_only_what_needs_version_2_is_saved_as_that(tmp_path):
    for options, version in [({}, 1), ({"keep_text": True}, 2), ({"document": "sentence"}, 2)]:
        fc.save(fc.Corpus.from_texts(["a"], **options), tmp_path / "a.fc")
        assert read_version(tmp_path / "a.fc") == version


@pytest.mark.parametrize(
    ("name", "place", "value"),
    [
        ("text", 1, 0xFF),
        ("text_bounds", 0, -1),
        ("text_bounds", 1, 10**9),
        ("text_bounds", 2, 0),
        ("text_starts", 1, 10**6),
        ("text_lengths", 0, 60_000),
        ("text_lengths", 3, 1),
        ("layer_1_ids", 0, 99),
        ("layer_1_ids", 2, 0),
        ("layer_1_word_offsets", 1, 10**6),
        ("heads", 0, 3),
        ("heads", 0, 2),
        ("heads", 0, -(2**31)),
        ("meta_0_values", 0, 2),
        ("meta_3_values", 0, 2),
        ("layers", 0, "lemma"),
        ("meta", 0, 7),
        ("meta_types", 1, "object"),
        ("meta_types", 1, "str"),
    ],
)
def test_forged_columns_are_refused(name, place, value, tmp_path):
    whole = (SAVED / "treebank-v2.fc").read_bytes()
    (size,) = struct.unpack_from("<Q", whole, 24)
    body, header = bytearray(whole[64 : 64 + size]), json.loads(whole[64 + size :])
    if entry := header["arrays"].get(name):
        np.frombuffer(body, entry["dtype"], np.prod(entry["shape"]), entry["offset"])[place] = value
    else:
        header["attributes"][name][place] = value
    text = json.dumps(header | {"checksums": [zlib.crc32(body)]}).encode()
    sizes = struct.pack("<IQQ24x", zlib.crc32(text), len(body), len(text))
    (tmp_path / "forged.fc").write_bytes(whole[:20] + sizes + body + text)
    with pytest.raises(ValueError, match=r"forged\.fc"):
        len(fc.load(tmp_path / "forged.fc"))

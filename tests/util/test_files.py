import importlib

import pytest

import fastcolloc as fc

RANKING = fc.collocations([["new", "york"]], min_count=1)
VECTORS = fc.embed(fc.PairCounts.from_matrix([[0, 3], [1, 0]], ["b", "a"]), 2)


@pytest.mark.parametrize("write", [RANKING.to_csv, VECTORS.save_word2vec])
@pytest.mark.parametrize(("ending", "module"), [("gz", "gzip"), ("BZ2", "bz2"), ("xz", "lzma")])
def test_an_output_is_compressed_as_its_name_says(write, ending, module, tmp_path):
    write(tmp_path / "plain")
    write(tmp_path / f"x.txt.{ending}")
    packed = (tmp_path / f"x.txt.{ending}").read_bytes()
    assert importlib.import_module(module).decompress(packed) == (tmp_path / "plain").read_bytes()

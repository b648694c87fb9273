import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import sparse
from support import CARS, block_sizes, documents, tiny_blocks

import fastcolloc as fc

TUTORIAL = fc.PairCounts.from_matrix([[0, 3, 0], [3, 0, 2], [0, 2, 0]], ["the", "car", "drive"])


def test_worked_values():
    assert TUTORIAL.ppmi().toarray().tolist() == [[0, 1, 0], [1, 0, 1], [0, 1, 0]]
    smoothed = TUTORIAL.ppmi(smoothing=0.75)
    assert [smoothed[0, 1], smoothed[1, 0]] == pytest.approx([1.127438480793, 0.943197082251])
    assert TUTORIAL.ppmi(shift=1.5).data == pytest.approx([0.415037499279] * 4, abs=1e-9)
    assert TUTORIAL.ppmi(shift=2).nnz == 0
    assert TUTORIAL.ppmi(base=math.e).data == pytest.approx([math.log(2)] * 4)


def test_cars():
    corpus = fc.Corpus.from_texts(CARS)
    cell = corpus.vocabulary.index("the"), corpus.vocabulary.index("car")
    assert fc.count_pairs(corpus, 1).ppmi()[cell] == pytest.approx(1.473931188332, abs=1e-9)


@given(documents, st.sampled_from([2, (0, 3)]), st.floats(0, 1), st.floats(0.5, 2), block_sizes)
def test_equals_the_dense_formula(docs, window, smoothing, shift, block):
    table = fc.count_pairs(docs, window, weights="harmonic")
    counts = table.matrix.toarray()
    with np.errstate(all="ignore"):
        context = counts.sum(axis=0) ** smoothing * (counts.sum(axis=0) > 0)
        ratio = counts / counts.sum(axis=1, keepdims=True) / (context / context.sum()) / shift
        expected = np.where(counts > 0, np.log2(ratio).clip(0), 0)
    with tiny_blocks(block):
        ppmi = table.ppmi(smoothing=smoothing, shift=shift)
    assert isinstance(ppmi, sparse.csr_array)
    assert (ppmi.data > 0).all()
    np.testing.assert_allclose(ppmi.toarray(), expected, atol=1e-12)


@given(documents, st.sampled_from([2, "document"]))
def test_filtering_changes_no_entry(docs, window):
    table = fc.count_pairs(docs, window)
    expected = table.ppmi(smoothing=0.75).toarray() * (table.matrix.toarray() >= 2)
    assert table.filter(min_count=2).ppmi(smoothing=0.75).toarray().tolist() == expected.tolist()
    scores = table.score("ppmi")
    assert table.ppmi().data == pytest.approx(scores[scores > 0])


def test_from_matrix_copies_widens_and_adds_up_duplicates():
    data = np.array([200, 100, 0], np.uint8)
    given_matrix = sparse.coo_matrix((data, ([0, 0, 1], [1, 1, 0])), shape=(2, 2))
    table = fc.PairCounts.from_matrix(given_matrix, ["a", "b"])
    data[:] = 1
    assert table == {("a", "b"): 300}
    with pytest.raises(ValueError, match="read-only"):
        table.matrix.data[0] = 1


@pytest.mark.parametrize(
    ("matrix", "message"),
    [
        ([[1, 2, 3], [4, 5, 6]], "each of the 2 words"),
        ([[1, -1], [0, 0]], "0 or from 1e-100 to 1e100; found -1"),
        ([[1, 1e200], [0, 0]], r"0 or from 1e-100 to 1e100; found 1e\+200"),
        ([[1, 1e-200], [0, 0]], "0 or from 1e-100 to 1e100; found 1e-200"),
        ([[1, math.nan], [0, 0]], "finite"),
        ([[2**62, 2**62], [0, 0]], "add up to less"),
        (sparse.csr_array(([1], [7], [0, 1, 1]), shape=(2, 2)), "must be < 2"),
    ],
)
def test_bad_matrices(matrix, message):
    with pytest.raises(ValueError, match=message):
        fc.PairCounts.from_matrix(matrix, ["a", "b"])


@pytest.mark.parametrize("options", [{"smoothing": 2}, {"shift": 0}, {"base": 1}])
def test_bad_options(options):
    with pytest.raises(ValueError, match=f"{next(iter(options))} must be"):
        TUTORIAL.ppmi(**options)

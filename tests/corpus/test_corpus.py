import pickle
from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import block_sizes, documents, split, tiny_blocks

import fastcolloc as fc

any_word = st.text(st.characters(), max_size=30) | st.text("ab\0", min_size=5, max_size=20)


def counts_of(corpus):
    return dict(zip(corpus.vocabulary, corpus.vocabulary.counts.tolist(), strict=True))


@given(st.lists(st.lists(any_word | st.none(), max_size=8), max_size=6), block_sizes)
def test_tokens_are_never_altered(docs, block):
    with tiny_blocks(block):
        corpus = fc.Corpus.from_tokens(iter(map(iter, docs)))
        assert list(corpus) == [corpus[i] for i in range(len(docs))] == docs
    counts = Counter(word for doc in docs for word in doc if word is not None)
    assert list(corpus.vocabulary) == sorted(counts, key=lambda word: (-counts[word], word))
    assert counts_of(corpus) == counts
    assert corpus.n_tokens == counts.total()
    assert [corpus.vocabulary.index(word) for word in corpus.vocabulary] == list(range(len(counts)))
    assert (corpus.ids.dtype, corpus.offsets.dtype) == (np.int32, np.int64)


def test_many_words_with_long_shared_starts():
    words = [f"{'x' * (i % 300)}{i}" for i in range(20_000)] + ["\ud800", "\U0001f600"]
    corpus = fc.Corpus.from_tokens([words])
    assert list(corpus.vocabulary) == sorted(words)
    assert corpus[0] == words


def test_order_of_documents_does_not_matter():
    docs = split("b a | d c | c d | a b")
    one, other = fc.Corpus.from_tokens(docs), fc.Corpus.from_tokens(docs[::-1])
    assert one.vocabulary == other.vocabulary
    assert fc.collocations(one, min_count=1) == fc.collocations(other, min_count=1)


def test_tagged_tokens():
    corpus = fc.Corpus.from_tokens(
        [[("밤", "NNG"), ["밤", "NNP"], ("1/2", "CD"), ("/", "/"), "a/b"]]
    )
    vocabulary = corpus.vocabulary
    assert corpus[0] == ["밤/NNG", "밤/NNP", "1/2/CD", "///", "a/b"]
    assert list(zip(vocabulary.forms, vocabulary.tags, strict=True)) == [
        ("/", "/"), ("1/2", "CD"), ("a/b", None), ("밤", "NNG"), ("밤", "NNP"),
    ]  # fmt: skip
    assert ("밤", "NNG") in vocabulary
    assert corpus.drop(["밤"])[0] == [None, None, "1/2/CD", "///", "a/b"]
    assert corpus.drop(["밤/NNP"])[0][:2] == ["밤/NNG", None]
    assert corpus.drop(keep_tags=["N*G", "CD"], close=True)[0] == ["밤/NNG", "1/2/CD"]


def test_untagged_vocabulary():
    corpus = fc.Corpus.from_tokens(split("whale a/b whale"))
    vocabulary = corpus.vocabulary
    assert (vocabulary.tags, vocabulary.forms) == (None, ("whale", "a/b"))
    assert (vocabulary[-1], vocabulary[:1]) == ("a/b", ["whale"])
    assert 3 not in vocabulary
    with pytest.raises(ValueError, match="Did you mean 'whale'"):
        vocabulary.index("Whales")
    with pytest.raises(IndexError):
        vocabulary[2]
    with pytest.raises(ValueError, match="keep_tags needs a tagged corpus"):
        corpus.drop(keep_tags=["NN"])


@pytest.mark.parametrize("docs", [["ice cream"], "ice cream", [["a"], b"ice"], [np.str_("ice")], 3])
def test_a_string_for_tokens(docs):
    for call in (fc.Corpus.from_tokens, fc.count_ngrams, fc.count_pairs, fc.collocations):
        with pytest.raises(TypeError, match=r"from_texts.*fc\.read"):
            call(docs)


@pytest.mark.parametrize("token", [1, -4, b"a", ("a", 1), ("a", "b", "c"), 1.5])
def test_bad_tokens(token):
    with pytest.raises(TypeError, match="document 1 holds"):
        fc.Corpus.from_tokens([["a"], ["b", token]])


def test_an_exception_surfaces_at_once():
    def failing(document):
        yield document
        raise KeyError("midway")

    with pytest.raises(KeyError, match="midway"):
        fc.Corpus.from_tokens(failing(["a"]))
    with pytest.raises(KeyError, match="midway"):
        fc.Corpus.from_texts(failing("a " * 2_000_000))


def test_arrays_are_read_only_and_it_pickles():
    corpus = fc.Corpus.from_tokens(split("a b _ | | a"))
    assert "a" in corpus.vocabulary
    for version in (corpus, pickle.loads(pickle.dumps(corpus))):
        assert list(version) == split("a b _ | | a")
        for array in (version.ids, version.offsets, version.vocabulary.counts):
            with pytest.raises(ValueError, match="read-only"):
                array[0] = 1


@given(documents, st.sets(st.sampled_from("abz")), st.integers(0, 4), st.booleans(), block_sizes)
def test_drop(docs, words, min_count, close, block):
    counts = Counter(word for doc in docs for word in doc)
    gone = {word for word in counts if word and (word in words or counts[word] < min_count)}
    expected = [
        [None if w in gone else w for w in doc if not (close and w in gone)] for doc in docs
    ]
    with tiny_blocks(block):
        corpus = fc.Corpus.from_tokens(docs).drop(words, min_count=min_count, close=close)
    assert list(corpus) == expected
    assert corpus.vocabulary == fc.Corpus.from_tokens(expected).vocabulary


def test_max_vocabulary_counts_what_is_left():
    corpus = fc.Corpus.from_tokens(split("a a a d c b b"))
    assert list(corpus.drop(["a"], max_vocabulary=2).vocabulary) == ["b", "c"]
    with pytest.raises(TypeError, match=r"Write \['and'\]"):
        corpus.drop("and")


@given(documents, st.data(), block_sizes)
def test_sub_corpora(docs, data, block):
    corpus = fc.Corpus.from_tokens(docs)
    cut = data.draw(st.slices(len(docs)))
    mask = data.draw(st.lists(st.booleans(), min_size=len(docs), max_size=len(docs)))
    chosen = [doc for doc, keep in zip(docs, mask, strict=True) if keep]
    with tiny_blocks(block):
        cases = [(corpus[cut], docs[cut]), (corpus[mask], chosen)]
        cases.append((corpus[[-1, 0][: len(docs)]], [docs[i] for i in [-1, 0][: len(docs)]]))
    for part, expected in cases:
        assert list(part) == expected
        assert list(part.vocabulary) == list(corpus.vocabulary)
        assert +Counter(counts_of(part)) == Counter(w for doc in expected for w in doc if w)


def test_bad_indices():
    corpus = fc.Corpus.from_tokens(split("a | b"))
    for index in (2, -3, [0, 2]):
        with pytest.raises(IndexError, match="outside a corpus of 2"):
            corpus[index]
    with pytest.raises(ValueError, match="each of the 2 documents"):
        corpus[[True]]
    with pytest.raises(TypeError, match="indexed by"):
        corpus["a"]


@pytest.mark.parametrize("dtype", ["u1", "i2", "u2", ">i4", "i4", "u4", "i8", "u8"])
def test_ids_of_any_type(dtype):
    ids = np.array([7, 0, 11, 7], dtype)
    ids.flags.writeable = False
    corpus = fc.Corpus.from_ids(ids, np.array([0, 1, 1, 4], dtype))
    assert list(corpus) == [["7"], [], ["0", "11", "7"]]
    assert np.shares_memory(corpus.ids, ids) == (dtype == "i4")


def test_ids_that_are_mapped_strided_or_unaligned(tmp_path):
    np.array([1, 2, 1, 2], np.int32).tofile(tmp_path / "ids")
    unaligned = np.frombuffer(b"\0" + (tmp_path / "ids").read_bytes(), np.int32, offset=1)
    strided = np.repeat(np.array([1, 2, 1, 2], np.int32), 2)[::2]
    for ids in (np.memmap(tmp_path / "ids", np.int32, "r"), unaligned, strided):
        assert fc.count_ngrams(fc.Corpus.from_ids(ids)) == {("1", "2"): 2, ("2", "1"): 1}


def test_numbers_are_spelt_out():
    assert list(fc.Corpus.from_ids([100_001]).vocabulary) == list(map(str, range(100_002)))


@given(st.lists(st.sampled_from([-1, 0, 1, 99])), block_sizes)
def test_separator(ids, block):
    expected = split(" ".join({-1: "_", 99: "|"}.get(i, str(i)) for i in ids))
    with tiny_blocks(block):
        corpus = fc.Corpus.from_ids(ids, separator=99, vocabulary=["0", "1"])
    assert list(corpus) == (expected if expected[-1] else expected[:-1])


def test_the_callers_ids_are_never_renumbered():
    corpus = fc.Corpus.from_ids([2, 2, 1, 2, 0], vocabulary={"c": 2, "a": 0, "b": 1})
    dropped = corpus.drop(["b"])
    assert dropped.ids.tolist() == [2, 2, -1, 2, 0]
    assert counts_of(dropped) == {"a": 1, "b": 0, "c": 3}
    other = fc.count_ngrams(split("z z z z c"))
    for total in (fc.count_ngrams(corpus) + other, other + fc.count_ngrams(corpus)):
        assert list(total.vocabulary) == ["a", "b", "c", "z"]


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"ids": [0, -2]}, ValueError, "ids must be 0 or more.*found -2"),
        ({"ids": [2**32 + 1]}, ValueError, r"np\.unique"),
        ({"ids": np.array([2**64 - 1], np.uint64)}, ValueError, r"np\.unique"),
        ({"ids": [2**24 + 1]}, ValueError, "ids must be dense"),
        ({"ids": [2**70]}, TypeError, "ids must be integers"),
        ({"ids": [0.0, 1.0]}, TypeError, "ids must be integers.*float64"),
        ({"ids": [True]}, TypeError, "ids must be integers"),
        ({"ids": None}, TypeError, "one flat array"),
        ({"ids": np.eye(2, dtype=int)}, ValueError, "one flat array"),
        ({"ids": [[0, 1], [1]], "separator": 0}, ValueError, "a list for each document"),
        ({"ids": [0, 1], "offsets": [0, 2, 1, 2]}, ValueError, "found 2 then 1"),
        ({"ids": [0, 1], "offsets": [0, 3]}, ValueError, "must end at.*2; found 3"),
        ({"ids": [0, 1], "offsets": [1, 2]}, ValueError, "must start at 0"),
        ({"ids": [0, 1], "offsets": []}, ValueError, "must start at 0"),
        ({"ids": [0], "offsets": [0, 1], "separator": 0}, ValueError, "only one"),
        ({"ids": [2], "vocabulary": ["a", "b"]}, ValueError, "below the size.*found 2"),
        ({"ids": [0], "vocabulary": ["a", "b", "a"]}, ValueError, "'a' twice, at places 0 and 2"),
        ({"ids": [0], "vocabulary": {"a", "b"}}, TypeError, "in the order of their ids"),
        ({"ids": [0], "vocabulary": {"a": 1}}, ValueError, "the ids 0 to 0"),
        ({"ids": [0], "vocabulary": ["a", None]}, TypeError, "None at place 1"),
    ],
)
def test_bad_ids(arguments, error, message):
    with pytest.raises(error, match=message):
        fc.Corpus.from_ids(**arguments)


@pytest.mark.parametrize("make", [list, lambda lists: [np.array(ids, np.uint16) for ids in lists]])
def test_a_list_of_ids_for_each_document(make):
    corpus = fc.Corpus.from_ids(make([[0, 1], [], [1]]), vocabulary=["a", "b"])
    assert list(corpus) == [["a", "b"], [], ["b"]]

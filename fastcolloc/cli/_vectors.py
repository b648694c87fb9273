"""The subcommands `ppmi` and `embed`."""

import re
from argparse import ArgumentParser, Namespace
from collections.abc import Callable

import numpy as np
import scipy

from .. import analysis
from .._util import checks
from .._util.files import replacing, split_extensions
from ..corpus import Vocabulary, check_word_limits
from ..counts import PairCounts, check_ppmi, parse_window
from ..results import format_word_list, make_word_vectors
from . import _options, _output
from ._counting import NO_WORDS
from ._input import open_for_counting
from ._options import COUNTING, RUNNING, given

_WHITE_SPACE = re.compile(r"[ \t\n\r\v\f\0]")


def ppmi(args: Namespace) -> None:
    """Write the PPMI matrix of word pairs, and the list of its words."""
    stem = args.output[:-4] if args.output.lower().endswith(".npz") else args.output
    matrix_path = f"{stem}.npz" if stem == args.output else args.output
    words_path = f"{stem}.words.txt"
    for path in (matrix_path, words_path):
        _output.check_writable(args, path)
    pairs = _count_chosen_pairs(args)
    matrix = pairs.ppmi(**given(args, "smoothing", "shift", "base", "workers"))
    if not matrix.nnz:
        _output.say("the matrix is all zeros: no pair's PMI is above log(--shift)")
    with replacing(matrix_path) as matrix_file, replacing(words_path) as words_file:
        scipy.sparse.save_npz(matrix_file, matrix, compressed=False)
        words_file.write(format_word_list(pairs.vocabulary).data)


def embed(args: Namespace) -> None:
    """Write word vectors in word2vec's format."""
    _output.check(args)
    options = given(args, "dim", "smoothing", "shift", "power", "seed", *RUNNING)
    analysis.check_embedding(**given(args, "dim", "power", "seed"))
    vectors = analysis.embed(_count_chosen_pairs(args), **options)
    words = vectors.vocabulary[:]
    if (renamed := [_WHITE_SPACE.sub("_", word) or "_" for word in words]) != words:
        if len(set(renamed)) < len(words):
            raise ValueError(
                "word2vec's format holds no white space, and with _ in its place two words would "
                "be spelt alike. Make them differ in the input"
            )
        _output.say("word2vec's format holds no white space, so some words are written with _")
        vectors = make_word_vectors(Vocabulary(renamed), vectors.vectors)
    vectors.save_word2vec(args.output, binary=split_extensions(args.output)[0] == ".bin")


def _count_chosen_pairs(args: Namespace) -> PairCounts:
    """The pairs of the words that pass --min-count and --max-vocabulary."""
    settings, limits = given(args, "window", "weights"), given(args, "min_count", "max_vocabulary")
    parse_window(**settings)
    check_word_limits(**limits)
    check_ppmi(**given(args, "smoothing", "shift", "base"))
    with open_for_counting(args) as (corpus, counter):
        n_words = int(np.count_nonzero(corpus.vocabulary.counts >= max(args.min_count, 1)))
        if not corpus.n_tokens:
            raise ValueError(f"no pairs: {NO_WORDS}")
        if not n_words:
            raise ValueError(
                f"no pairs: no word occurs {args.min_count:,} times. Lower --min-count"
            )
        n_wanted = checks.integer("max_vocabulary", limits.get("max_vocabulary", n_words), 1)
        if min(n_words, n_wanted) < len(corpus.vocabulary):
            corpus = corpus.drop(**limits)
        pairs: PairCounts = counter.count_pairs(corpus, **settings, **given(args, *COUNTING))
    if not len(pairs):
        raise ValueError(
            "no pairs: no two words share a window. Lower --min-count, or change --document"
        )
    return pairs


def _declare_pairs(*, min_count: int, smoothing: float) -> Callable[[ArgumentParser], None]:
    def declare(parser: ArgumentParser) -> None:
        add = parser.add_argument_group("pairs").add_argument
        _options.pair_window(add)
        add(
            "--min-count",
            type=int,
            default=min_count,
            metavar="N",
            help=f"drop words seen fewer times ({min_count})",
        )
        add("--max-vocabulary", type=int, metavar="N", help="keep only the N commonest words")
        add("--smoothing", type=float, metavar="X", help=f"of context counts ({smoothing})")
        add("--shift", type=float, metavar="K", help="take log(K) from each score (1)")

    return declare


def _declare_base(parser: ArgumentParser) -> None:
    parser.add_argument("--base", type=float, help="of the logarithm (2)")


def _declare_vectors(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("vectors").add_argument
    add("--dim", type=int, metavar="N", help="the length of a vector (300)")
    add("--power", type=float, metavar="X", help="of the singular values, from 0 to 1 (0)")
    add("--seed", type=int, metavar="N", help="of the SVD's random start (0)")


_SHARED = [_options.memory, _options.scheduler, _options.reading]
PPMI_ARGUMENTS = [
    _options.output("NAME.npz, with the words in NAME.words.txt", required=True),
    _declare_pairs(min_count=1, smoothing=1),
    _declare_base,
    *_SHARED,
]
EMBED_ARGUMENTS = [
    _options.output("the vectors: binary if it ends with .bin, else text", required=True),
    _declare_pairs(min_count=5, smoothing=0.75),
    _declare_vectors,
    *_SHARED,
]

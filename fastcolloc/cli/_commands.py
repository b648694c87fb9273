"""One function for each subcommand. Its docstring is its help."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Sequence

from scipy import sparse

from .. import counts
from .._util import display
from .._util.files import replacing
from ..analysis import _collocates, _concordance, _vectors
from ..analysis._phrases import PhraseMerger
from ..encoding._tokenizers import is_punctuation
from . import _options, _output
from ._counting import NGRAM_OPTIONS, NgramQuery, pairs_of
from ._input import as_spelt, corpus_of, counting, lines_in
from ._options import RUNNING, flag, given

_RANKING_FILES = (*_output.TABLES, *_output.PICTURES)
_USUAL_NPMI_TO_MERGE = 0.5


def collocations(args: Namespace) -> None:
    """Rank the n-grams whose words belong together."""
    _output.check(args, _RANKING_FILES)
    query = NgramQuery(args)
    if "scheduler" in args:
        query.check_for_cluster()
    with counting(args) as (corpus, counter):
        ranking = query.ranking(corpus, counter)
    _output.write_ranking(ranking, args)


def collocates(args: Namespace) -> None:
    """Rank the words that occur near a word or phrase."""
    _output.check(args, _RANKING_FILES)
    options = given(args, "window", "measure", "base", "min_count", "top", min_count=3)
    # A trial on one word checks the options before the long part.
    _collocates.collocates([["a"]], "a", **options)
    corpus = corpus_of(args)
    (node,) = as_spelt(corpus.vocabulary, [args.node])
    ranking = _collocates.collocates(corpus, node, **options, **given(args, *RUNNING))
    if not len(ranking) and options.get("top") != 0:
        _output.say(
            f"no collocates: none occurs {options['min_count']:,} times near {node!r}. "
            "Lower --min-count, or widen --window"
            if len(_concordance.concordance(corpus, node, top=1))
            else f"no collocates: the phrase {node!r} does not occur"
        )
    _output.write_ranking(ranking, args)


def concordance(args: Namespace) -> None:
    """Show each occurrence of a word or phrase in its context."""
    _output.check(args, _output.TABLES)
    options = given(args, "window", "top")
    _concordance.concordance([["a"]], "a", **options)
    corpus = corpus_of(args)
    (node,) = as_spelt(corpus.vocabulary, [args.node])
    lines = _concordance.concordance(corpus, node, **options, **given(args, *RUNNING))
    if not len(lines) and options.get("top") != 0:
        _output.say(f"no lines: the phrase {node!r} does not occur")
    _output.write_concordance(lines, corpus, args)


def ppmi(args: Namespace) -> None:
    """Write the PPMI matrix of word pairs, and the list of its words."""
    stem = args.output[:-4] if _output.find_extension(args.output) == ".npz" else args.output
    matrix_path = f"{stem}.npz" if stem == args.output else args.output
    words_path = f"{stem}.words.txt"
    for path in (matrix_path, words_path):
        _output.check_writable(args, path)
    pairs = pairs_of(args)
    matrix = pairs.ppmi(**given(args, "smoothing", "shift", "base", "workers"))
    if not matrix.nnz:
        _output.say("the matrix is all zeros: no pair's PMI is above log(--shift)")
    with replacing(matrix_path) as matrix_file, replacing(words_path) as words_file:
        sparse.save_npz(matrix_file, matrix, compressed=False)
        _output.write_lines(map(display.printable, pairs.vocabulary), words_file)


def embed(args: Namespace) -> None:
    """Write word vectors in word2vec's format."""
    _output.check(args)
    options = given(args, "dim", "smoothing", "shift", "power", "seed", *RUNNING)
    vectors = _vectors.embed(pairs_of(args), **options)
    vectors.save_word2vec(args.output, binary=_output.find_extension(args.output) == ".bin")


def merge(args: Namespace) -> None:
    """Join phrases into single tokens, and write one tokenized document a line."""
    _output.check(args)
    phrases: counts.Ranking | list[list[str]]
    if "phrases" in args:
        if unused := given(args, *NGRAM_OPTIONS):
            name = next(iter(unused))
            raise ValueError(f"{flag(name)} is for learning phrases, but --phrases lists them")
        lines = lines_in(args.phrases)
        for number, line in enumerate(lines, 1):
            if len(line.split()) == 1:
                raise ValueError(
                    f"{args.phrases}, line {number}: a phrase needs two words or more, with "
                    f"spaces between them; found {line.strip()[:60]!r}"
                )
        corpus = corpus_of(args)
        phrases = [line.split() for line in as_spelt(corpus.vocabulary, lines) if line.strip()]
    else:
        if not given(args, "top", "min_score"):
            if getattr(args, "measure", "npmi") != "npmi":
                raise ValueError("with this --measure, choose phrases by --min-score or --top")
            args.min_score = _USUAL_NPMI_TO_MERGE
        query = NgramQuery(args)
        corpus = corpus_of(args)
        marks = filter(is_punctuation, corpus.vocabulary.forms)
        phrases = query.ranking(corpus, counts, without=marks)
    merger = PhraseMerger(phrases, **given(args, "policy", "delimiter"))
    _output.write_documents(merger.merge_all(corpus, **given(args, *RUNNING)), args)


def encode(args: Namespace) -> None:
    """Save a corpus, which every command then takes in place of text."""
    _output.check(args)
    corpus = corpus_of(args, out=args.output)
    _output.say(
        f"saved {len(corpus):,} documents, {corpus.n_tokens:,} tokens and "
        f"{len(corpus.vocabulary):,} words in {args.output}"
    )


_RANKING_OUTPUT = _options.output(f"a file, by its extension: {', '.join(_RANKING_FILES)}")
_COUNT = (_options.memory, _options.scheduler, _options.reading)

# Each subcommand, with the functions that declare its arguments.
COMMANDS: dict[
    str, tuple[Callable[[Namespace], None], Sequence[Callable[[ArgumentParser], object]]]
] = {
    "collocations": (collocations, [_RANKING_OUTPUT, _options.picture, _options.ngrams, *_COUNT]),
    "collocates": (
        collocates,
        [_options.node, _options.collocates, _RANKING_OUTPUT, _options.reading],
    ),
    "concordance": (
        concordance,
        [
            _options.node,
            _options.output(f"a file, by its extension: {', '.join(_output.TABLES)}"),
            _options.reading,
        ],
    ),
    "ppmi": (
        ppmi,
        [
            _options.output("NAME.npz, with the words in NAME.words.txt", required=True),
            _options.pairs(min_count=1, smoothing=1),
            _options.ppmi,
            *_COUNT,
        ],
    ),
    "embed": (
        embed,
        [
            _options.output("the vectors: binary if it ends with .bin, else text", required=True),
            _options.pairs(min_count=5, smoothing=0.75),
            _options.vectors,
            *_COUNT,
        ],
    ),
    "merge": (
        merge,
        [
            _options.output("a text file; standard output by default"),
            _options.merging,
            _options.ngrams,
            _options.memory,
            _options.reading,
        ],
    ),
    "encode": (encode, [_options.output("the saved corpus", required=True), _options.reading]),
}

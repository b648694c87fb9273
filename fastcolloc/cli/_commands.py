"""One function for each subcommand. Its docstring is its help."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Sequence

from scipy import sparse

from .. import analysis, counts
from .._util.files import replacing, split_extensions
from ..corpus import split_named_phrases
from ..encoding import is_punctuation
from ..results import TABLE_FORMATS, Ranking, check_limits, format_word_list
from . import _compare, _frequencies, _keywords, _options, _output, _pairs, _trends
from ._counting import NGRAM_OPTIONS, NgramQuery, count_chosen_pairs
from ._input import load_corpus, open_for_counting, read_list
from ._options import RUNNING, flag, given

_RANKING_FILES = _output.RANKING_FILES
_USUAL_NPMI_TO_MERGE = 0.5


def collocations(args: Namespace) -> None:
    """Rank the n-grams whose words belong together."""
    _output.check(args, _RANKING_FILES)
    query = NgramQuery(args)
    if "scheduler" in args:
        query.check_for_cluster()
    with open_for_counting(args) as (corpus, counter):
        ranking = query.ranking(corpus, counter)
    _output.write_ranking(ranking, args)


def collocates(args: Namespace) -> None:
    """Rank the words that occur near a word or phrase."""
    _output.check(args, _RANKING_FILES)
    options = given(args, "window", "measure", "base", "min_count", "top", min_count=3)
    analysis.check_collocates(**options)
    corpus = load_corpus(args)
    node = args.node
    ranking = analysis.collocates(corpus, node, **options, **given(args, *RUNNING))
    if not len(ranking) and options.get("top") != 0:
        _output.say(
            f"no collocates: none occurs {options['min_count']:,} times near {node!r}. "
            "Lower --min-count, or widen --window"
            if ranking.node_count
            else f"no collocates: the phrase {node!r} does not occur"
        )
    _output.write_ranking(ranking, args)


def concordance(args: Namespace) -> None:
    """Show each occurrence of a word or phrase in its context."""
    _output.check(args, TABLE_FORMATS)
    options = given(args, "window", "top")
    counts.parse_sides(options.get("window", 5))
    check_limits(options.get("top"))
    corpus = load_corpus(args)
    node = args.node
    lines = analysis.concordance(corpus, node, **options, **given(args, *RUNNING))
    if not len(lines) and options.get("top") != 0:
        _output.say(f"no lines: the phrase {node!r} does not occur")
    _output.write_result(lines, args)


def ppmi(args: Namespace) -> None:
    """Write the PPMI matrix of word pairs, and the list of its words."""
    stem = args.output[:-4] if args.output.lower().endswith(".npz") else args.output
    matrix_path = f"{stem}.npz" if stem == args.output else args.output
    words_path = f"{stem}.words.txt"
    for path in (matrix_path, words_path):
        _output.check_writable(args, path)
    pairs = count_chosen_pairs(args)
    matrix = pairs.ppmi(**given(args, "smoothing", "shift", "base", "workers"))
    if not matrix.nnz:
        _output.say("the matrix is all zeros: no pair's PMI is above log(--shift)")
    with replacing(matrix_path) as matrix_file, replacing(words_path) as words_file:
        sparse.save_npz(matrix_file, matrix, compressed=False)
        words_file.write(format_word_list(pairs.vocabulary).data)


def embed(args: Namespace) -> None:
    """Write word vectors in word2vec's format."""
    _output.check(args)
    options = given(args, "dim", "smoothing", "shift", "power", "seed", *RUNNING)
    analysis.check_embedding(**given(args, "dim", "power", "seed"))
    vectors = analysis.embed(count_chosen_pairs(args), **options)
    vectors.save_word2vec(args.output, binary=split_extensions(args.output)[0] == ".bin")


def merge(args: Namespace) -> None:
    """Join phrases into single tokens, and write one tokenized document a line."""
    _output.check(args)
    phrases: Ranking | list[list[str]]
    if "phrases" in args:
        if unused := given(args, *NGRAM_OPTIONS):
            name = next(iter(unused))
            raise ValueError(f"{flag(name)} is for learning phrases, but --phrases lists them")
        lines = read_list(args.phrases)
        for number, line in enumerate(lines, 1):
            if len(line.split()) == 1:
                raise ValueError(
                    f"{args.phrases}, line {number}: a phrase needs two words or more, with "
                    f"spaces between them; found {line.strip()[:60]!r}"
                )
        corpus = load_corpus(args)
        split = split_named_phrases(corpus.vocabulary, [line.strip() for line in lines])
        # No phrase is merged across a gap.
        phrases = [list(filter(None, words)) for words in split if len(words) > 1 and all(words)]
    else:
        if not given(args, "top", "min_score"):
            if getattr(args, "measure", "npmi") != "npmi":
                raise ValueError("with this --measure, choose phrases by --min-score or --top")
            args.min_score = _USUAL_NPMI_TO_MERGE
        query = NgramQuery(args)
        corpus = load_corpus(args)
        marks = filter(is_punctuation, corpus.vocabulary.forms)
        phrases = query.ranking(corpus, counts, without=marks)
    tag = getattr(args, "merged_tag", "last")
    merger = analysis.PhraseMerger(phrases, tag=tag, **given(args, "policy", "delimiter"))
    _output.write_documents(merger.merge_all(corpus, **given(args, *RUNNING)), args)


def encode(args: Namespace) -> None:
    """Save a corpus, which every command then takes in place of text."""
    _output.check(args)
    corpus = load_corpus(args, out=args.output)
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
    "collocations": (
        collocations,
        [_RANKING_OUTPUT, _options.picture, _options.ngrams, _options.groups(), *_COUNT],
    ),
    "collocates": (
        collocates,
        [_options.node, _options.collocates, _RANKING_OUTPUT, _options.picture, _options.reading],
    ),
    "concordance": (
        concordance,
        [
            _options.node,
            _options.output(f"a file, by its extension: {', '.join(TABLE_FORMATS)}"),
            _options.reading,
        ],
    ),
    "pairs": (_pairs.pairs, [_RANKING_OUTPUT, _options.picture, _pairs.declare_options, *_COUNT]),
    "frequencies": (_frequencies.frequencies, _frequencies.ARGUMENTS),
    "keywords": (_keywords.keywords, _keywords.ARGUMENTS),
    "compare": (_compare.compare, _compare.ARGUMENTS),
    "trends": (_trends.trends, _trends.ARGUMENTS),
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

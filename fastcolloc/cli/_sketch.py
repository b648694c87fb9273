"""The subcommand `sketch`."""

from argparse import ArgumentParser, Namespace

from .. import analysis
from . import _options, _output
from ._node import declare_node, explain_absence, load_corpus_and_node
from ._options import RUNNING, given


def sketch(args: Namespace) -> None:
    """Rank the words that each grammatical relation joins to a word, in a treebank."""
    _output.check(args, _output.RANKING_FILES)
    options = given(args, "min_count", "top", min_count=3)
    analysis.check_sketch(**options)
    corpus, node = load_corpus_and_node(args, layers=True)
    ranking = analysis.sketch(corpus, node, **options, **given(args, *RUNNING))
    if not len(ranking) and options.get("top") != 0:
        _output.say(
            f"no sketch: no word is in one relation to {str(node)!r} {options['min_count']:,} "
            "times. Lower --min-count"
            if ranking.node_count
            else f"no sketch: {explain_absence(node)}"
        )
    _output.write_ranking(ranking, args, corpus)


def _declare_limits(parser: ArgumentParser) -> None:
    add = parser.add_argument_group("sketch").add_argument
    add("--min-count", type=int, metavar="N", help="the fewest occurrences in a relation (3)")
    add("--top", type=int, metavar="N", help="keep only the best N of each relation (10)")


ARGUMENTS = [
    declare_node,
    _declare_limits,
    _output.declare_ranking_output,
    _options.reading,
]

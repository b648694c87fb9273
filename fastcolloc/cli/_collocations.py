"""The subcommand `collocations`."""

from argparse import Namespace

from . import _options, _output
from ._counting import NgramQuery
from ._input import open_for_counting


def collocations(args: Namespace) -> None:
    """Rank the n-grams whose words belong together."""
    _output.check(args, _output.RANKING_FILES)
    query = NgramQuery(args)
    if "scheduler" in args:
        query.check_for_cluster()
    with open_for_counting(args) as (corpus, counter):
        ranking = query.ranking(corpus, counter)
    _output.write_ranking(ranking, args, corpus)


ARGUMENTS = [
    _output.declare_ranking_output,
    _options.picture,
    _options.ngrams,
    _options.groups(),
    _options.memory,
    _options.scheduler,
    _options.reading,
]

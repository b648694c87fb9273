"""The subcommands, in the order of the help."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Sequence

from . import (
    _collocates,
    _collocations,
    _compare,
    _concordance,
    _encode,
    _frequencies,
    _keywords,
    _merge,
    _pairs,
    _phrases,
    _sketch,
    _trends,
    _vectors,
)

# Each one's function, whose docstring is its help, and the functions that declare its arguments.
COMMANDS: dict[
    str, tuple[Callable[[Namespace], None], Sequence[Callable[[ArgumentParser], object]]]
] = {
    "phrases": (_phrases.phrases, _phrases.ARGUMENTS),
    "collocations": (_collocations.collocations, _collocations.ARGUMENTS),
    "collocates": (_collocates.collocates, _collocates.ARGUMENTS),
    "concordance": (_concordance.concordance, _concordance.CONCORDANCE_ARGUMENTS),
    "search": (_concordance.search, _concordance.SEARCH_ARGUMENTS),
    "sketch": (_sketch.sketch, _sketch.ARGUMENTS),
    "pairs": (_pairs.pairs, _pairs.ARGUMENTS),
    "frequencies": (_frequencies.frequencies, _frequencies.ARGUMENTS),
    "keywords": (_keywords.keywords, _keywords.ARGUMENTS),
    "compare": (_compare.compare, _compare.ARGUMENTS),
    "trends": (_trends.trends, _trends.ARGUMENTS),
    "ppmi": (_vectors.ppmi, _vectors.PPMI_ARGUMENTS),
    "embed": (_vectors.embed, _vectors.EMBED_ARGUMENTS),
    "merge": (_merge.merge, _merge.ARGUMENTS),
    "encode": (_encode.encode, _encode.ARGUMENTS),
}

"""The node of a subcommand: a word, a phrase or a query, and the corpus in which to find it."""

from argparse import ArgumentParser, Namespace

from ..corpus import Corpus
from ..search import Pattern, needs_stored_layers, pattern
from ._input import load_corpus, respell_as_corpus


def declare_node(parser: ArgumentParser) -> None:
    parser.add_argument("node", metavar="WORD", help="a word, or a phrase in quotes")
    parser.add_argument("--query", action="store_true", help="WORD is a query, as for search")


def load_corpus_and_node(args: Namespace, *, layers: bool = False) -> tuple[Corpus, str | Pattern]:
    """Files are read with their layers if the subcommand or the query needs them."""
    query = pattern(args.node) if "query" in args else None
    layers = layers or (query is not None and needs_stored_layers(query))
    corpus = load_corpus(args, **({"layers": True} if layers else {}))
    return corpus, query or respell_as_corpus(corpus.vocabulary, [args.node])[0]


def explain_absence(node: str | Pattern) -> str:
    if isinstance(node, Pattern):
        return "nothing matches the query"
    return f"the phrase {node!r} does not occur"

"""The subcommand `encode`."""

from argparse import Namespace

from . import _options, _output
from ._input import load_corpus


def encode(args: Namespace) -> None:
    """Save a corpus, which every command then takes in place of text."""
    _output.check(args)
    corpus = load_corpus(args, out=args.output)
    _output.say(
        f"saved {len(corpus):,} documents, {corpus.n_tokens:,} tokens and "
        f"{len(corpus.vocabulary):,} words in {args.output}"
    )


ARGUMENTS = [_options.output("the saved corpus", required=True), _options.reading]

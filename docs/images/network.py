"""Draws network.png from Python's language reference, which ships with Python."""

from pathlib import Path
from pydoc_data.topics import topics

import fastcolloc as fc
from fastcolloc import plot

STOPWORDS = "a an and are as be by can for has if in is it may must not of or that the this to will"

# Several topics repeat the same paragraphs.
paragraphs = {part for topic in topics.values() for part in topic.split("\n\n")}
corpus = fc.Corpus.from_texts(paragraphs)
ranking = fc.collocations(
    corpus, measure="log_likelihood", min_count=8, stopwords=STOPWORDS.split(), top=36
)
plot.network(ranking, top=None).figure.savefig(Path(__file__).with_name("network.png"), dpi=100)

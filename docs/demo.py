"""The top collocations of Python's language reference, which ships with Python."""

from pydoc_data.topics import topics

import fastcolloc as fc

# Several topics repeat the same paragraphs.
paragraphs = {part for topic in topics.values() for part in topic.split("\n\n")}
corpus = fc.Corpus.from_texts(paragraphs)
print(corpus)
print(fc.collocations(corpus, min_count=8, top=20))

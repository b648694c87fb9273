"""The phrases of Python's language reference, which ships with Python."""

from pydoc_data.topics import topics

import fastcolloc as fc

# Several topics repeat the same paragraphs.
paragraphs = dict.fromkeys(part for topic in topics.values() for part in topic.split("\n\n"))
corpus = fc.Corpus.from_texts(list(paragraphs), keep_text=True)
print(corpus)
print(fc.phrases(corpus, top=20))

"""Naive twins of the kernels. Documents are lists of words, with None for a gap."""

from collections import Counter
from fractions import Fraction
from itertools import permutations


def ngrams(documents, low, high):
    return Counter(
        tuple(document[start : start + n])
        for document in documents
        for n in range(low, high + 1)
        for start in range(len(document) - n + 1)
        if None not in document[start : start + n]
    )


def document_frequencies(documents, low, high):
    return Counter(gram for document in documents for gram in ngrams([document], low, high))


def pairs(documents, left, right, weights="flat"):
    def weight(distance, side):
        named = {"flat": 1, "harmonic": Fraction(1, distance)}
        named["linear"] = Fraction(side - distance + 1, side)
        return named[weights] if isinstance(weights, str) else Fraction(weights[distance - 1])

    counts = Counter()
    for document in documents:
        for (i, focus), (j, context) in permutations(enumerate(document), 2):
            if None not in (focus, context) and -left <= j - i <= right:
                counts[focus, context] += weight(abs(j - i), left if j < i else right)
    return +counts


def document_pairs(documents):
    return Counter(pair for words in documents for pair in permutations(set(words) - {None}, 2))

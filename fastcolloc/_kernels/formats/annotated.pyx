"""Where the documents of CoNLL-U and vertical files end."""

import numpy as np


def find_document_ends(const position_t[:, ::1] marks not None, position_t n_tokens,
                       bint in_sentence, bint has_tokens):
    """For each document that ends in a block, the number of the block's tokens before that end.

    No document is empty. The two flags say whether the block starts inside a sentence's tags, and
    inside a document that already has a token. They are returned too, for the next block.
    """
    ends = np.empty(marks.shape[0], np.int64)
    cdef position_t[::1] ends_out = ends
    cdef position_t kind, start = -1 if has_tokens else 0
    cdef Py_ssize_t i, n_ends = 0
    for i in range(marks.shape[0]):
        kind = marks[i, 0]
        if kind in (SENTENCE_START, SENTENCE_END):
            in_sentence = kind == SENTENCE_START
        elif in_sentence or kind not in (BLANK, BLOCK):
            continue
        if marks[i, 1] > start:
            start = ends_out[n_ends] = marks[i, 1]
            n_ends += 1
    return ends[:n_ends], in_sentence, n_tokens > start

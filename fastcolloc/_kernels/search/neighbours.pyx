"""Counts the words in the windows around the matches of a node.

The matches come in parts, which are counted apart: one for each group of documents and each node.
Part i is found[bounds[i]:bounds[i + 1]], and inside it both starts and ends rise.
"""

from libc.stdint cimport int64_t
from libc.stdlib cimport free

from ..containers.buffer cimport Buffer, extend, to_array
from ..intrinsics cimport is_set, prefetch
from ..typedefs cimport count_t, flag_t, position_t, slot_t, word_t
from .match cimport Match

import numpy as np


cdef enum:
    LOOK_AHEAD = 8
    N_PLACES = 4
    # Between two looks at `stop`.
    LONGEST_SPAN = 1 << 20

# Where a token lies with respect to the matches: the rows of `tallies`.
cpdef enum Place:
    LEFT_ONLY
    RIGHT_ONLY
    BOTH_SIDES
    IN_NODE


cdef struct Part:
    const word_t* ids
    const position_t* offsets
    const Match* matches
    Py_ssize_t n_matches
    Py_ssize_t left
    Py_ssize_t right


# The tokens from `low` to `high` are nearer to one match, on their side, than to any other.
cdef struct Window:
    position_t low
    position_t start
    position_t end
    position_t high
    bint has_previous
    bint has_next


cdef inline Window find_window(const Part* part, Py_ssize_t i) noexcept nogil:
    cdef const Match* match = &part.matches[i]
    cdef Window window = Window(
        max(match.start - part.left, part.offsets[match.document]), match.start, match.end,
        min(match.end + part.right, part.offsets[match.document + 1]),
        i > 0 and part.matches[i - 1].document == match.document,
        i + 1 < part.n_matches and part.matches[i + 1].document == match.document)
    prefetch(&part.ids[part.matches[min(i + LOOK_AHEAD, part.n_matches - 1)].start])
    if window.has_previous:
        window.low = max(window.low, part.matches[i - 1].end)
        window.start = max(window.start, part.matches[i - 1].end)
    if window.has_next:
        window.high = max(min(window.high, part.matches[i + 1].start), window.end)
    return window


cdef inline void tally_span(const word_t* ids, position_t start, position_t end, count_t* tally,
                            slot_t n_words) noexcept nogil:
    cdef position_t i
    for i in range(start, end):
        tally[min(<slot_t>ids[i], n_words)] += 1


cdef inline void tally_window(const Part* part, Py_ssize_t i, count_t* tallies,
                              slot_t n_words) noexcept nogil:
    cdef Window window = find_window(part, i)
    cdef position_t shared = window.low
    cdef Py_ssize_t width = <Py_ssize_t>n_words + 1
    # What lies in two windows is counted by the later match.
    if window.has_previous:
        shared = max(min(part.matches[i - 1].end + part.right, window.start), window.low)
    if window.has_next:
        window.high = min(window.high, part.matches[i + 1].start - part.left)
    tally_span(part.ids, window.low, shared, tallies + <int>BOTH_SIDES * width, n_words)
    tally_span(part.ids, shared, window.start, tallies + <int>LEFT_ONLY * width, n_words)
    tally_span(part.ids, window.start, window.end, tallies + <int>IN_NODE * width, n_words)
    tally_span(part.ids, window.end, window.high, tallies + <int>RIGHT_ONLY * width, n_words)


def tally_windows(const word_t[::1] ids not None, const position_t[::1] offsets not None,
                  const position_t[:, ::1] found not None, Py_ssize_t left, Py_ssize_t right,
                  Py_ssize_t first, Py_ssize_t last, count_t[:, ::1] tallies not None,
                  const flag_t[::1] stop not None):
    """Count the tokens in and around found[first:last] of a single part, each token only once.

    ids : (n_ids,)
    offsets : (n_documents + 1,)
    found : (n_found, 3)
    tallies : (4, n_words + 1), added to. A row for each Place; the last column takes the gaps.
    """
    cdef Part part
    cdef Py_ssize_t i
    if first == last:
        return
    part = Part(&ids[0], &offsets[0], <const Match*>&found[0, 0], found.shape[0], left, right)
    with nogil:
        for i in range(first, last):
            if is_set(&stop[0]):
                break
            tally_window(&part, i, &tallies[0, 0], tallies.shape[1] - 1)


def list_neighbours(const word_t[::1] ids not None, const position_t[::1] offsets not None,
                    const position_t[:, ::1] found not None, Py_ssize_t left, Py_ssize_t right,
                    const int64_t[::1] bounds not None, Py_ssize_t first, Py_ssize_t last,
                    count_t[:, ::1] tallies not None, const flag_t[::1] stop not None):
    """As `tally_windows` for each of the parts [first, last), at a cost that follows the part.

    bounds : (n_parts + 1,)
    tallies : (4, n_words + 1) of zeros, which it is again afterwards but for the gaps

    Returns a row for each word of each part: the part, the word, and a count for each Place.
    """
    cdef slot_t word, n_words = tallies.shape[1] - 1
    cdef Py_ssize_t index, i, place
    cdef position_t position
    cdef Part part
    cdef Window window
    cdef int64_t* row
    cdef Buffer rows = Buffer(NULL, 0, 0)
    try:
        with nogil:
            for index in range(first, last):
                if bounds[index] == bounds[index + 1]:
                    continue
                part = Part(&ids[0], &offsets[0], <const Match*>&found[bounds[index], 0],
                            bounds[index + 1] - bounds[index], left, right)
                for i in range(part.n_matches):
                    if not is_set(&stop[0]):
                        tally_window(&part, i, &tallies[0, 0], n_words)
                for i in range(part.n_matches):
                    if is_set(&stop[0]):
                        break
                    window = find_window(&part, i)
                    for position in range(window.low, window.high):
                        word = ids[position]
                        if word >= n_words or not (tallies[0, word] | tallies[1, word]
                                                   | tallies[2, word] | tallies[3, word]):
                            continue
                        row = <int64_t*>extend(&rows, (2 + N_PLACES) * sizeof(int64_t))
                        if row == NULL:
                            raise MemoryError("no memory for more collocates")
                        row[0], row[1] = index, word
                        for place in range(N_PLACES):
                            row[2 + place], tallies[place, word] = tallies[place, word], 0
        return to_array(&rows, np.int64).reshape(-1, 2 + N_PLACES)
    finally:
        free(rows.data)


def locate_neighbours(const word_t[::1] ids not None, const position_t[::1] offsets not None,
                      const position_t[:, ::1] found not None, Py_ssize_t left, Py_ssize_t right,
                      const int64_t[::1] bounds not None, Py_ssize_t first, Py_ssize_t last,
                      const int64_t[::1] words not None, const int64_t[::1] word_bounds not None,
                      int64_t[:, ::1] notes not None, count_t[::1] df not None,
                      count_t[:, ::1] by_distance not None, const flag_t[::1] stop not None):
    """Count the documents and the distances at which given words are near the parts [first, last).

    words : (n_rows,). Those of part i are words[word_bounds[i]:word_bounds[i + 1]].
    notes : (n_words + 1, 2), written. A word's row plus one, which is 0 before and afterwards,
        and the last document that it was seen in.
    df : (n_rows,), added to
    by_distance : (n_rows, left + right), added to; or (n_rows, 0) if that is not wanted
    """
    cdef slot_t word, n_words = notes.shape[0] - 1
    cdef Py_ssize_t index, i, row
    cdef position_t position
    cdef Part part
    cdef Window window
    with nogil:
        for index in range(first, last):
            if word_bounds[index] == word_bounds[index + 1]:
                continue
            part = Part(&ids[0], &offsets[0], <const Match*>&found[bounds[index], 0],
                        bounds[index + 1] - bounds[index], left, right)
            for row in range(word_bounds[index], word_bounds[index + 1]):
                notes[words[row], 0], notes[words[row], 1] = row + 1, -1
            for i in range(part.n_matches):
                if is_set(&stop[0]):
                    break
                window = find_window(&part, i)
                for position in range(window.low, window.high):
                    word = min(<slot_t>ids[position], n_words)
                    row = notes[word, 0] - 1
                    if row < 0 or window.start <= position < window.end:
                        continue
                    df[row] += notes[word, 1] != part.matches[i].document
                    notes[word, 1] = part.matches[i].document
                    if by_distance.shape[1]:
                        by_distance[row, left + position - (
                            window.start if position < window.start else window.end)] += 1
            for row in range(word_bounds[index], word_bounds[index + 1]):
                notes[words[row], 0] = 0


def count_given_words(const word_t[::1] ids not None, const position_t[::1] offsets not None,
                      const int64_t[::1] documents not None, const int64_t[::1] bounds not None,
                      const int64_t[::1] words not None, const int64_t[::1] word_bounds not None,
                      count_t[::1] tally not None, const flag_t[::1] stop not None):
    """Count given words in each of some groups of documents.

    documents : those of group i are documents[bounds[i]:bounds[i + 1]]
    words : (n_rows,). Those of group i are words[word_bounds[i]:word_bounds[i + 1]].
    tally : (n_words + 1,), added to. It is never cleared: a count is by how much it grows.

    Returns the counts, of shape (n_rows,).
    """
    cdef slot_t n_words = tally.shape[0] - 1
    cdef Py_ssize_t group, i, row
    cdef position_t start, end
    result = np.zeros(words.shape[0], np.int64)
    cdef count_t[::1] counts = result
    with nogil:
        for group in range(bounds.shape[0] - 1):
            if word_bounds[group] == word_bounds[group + 1]:
                continue
            for row in range(word_bounds[group], word_bounds[group + 1]):
                counts[row] = -tally[words[row]]
            for i in range(bounds[group], bounds[group + 1]):
                start, end = offsets[documents[i]], offsets[documents[i] + 1]
                while start < end and not is_set(&stop[0]):
                    tally_span(&ids[0], start, min(start + LONGEST_SPAN, end), &tally[0], n_words)
                    start += LONGEST_SPAN
            for row in range(word_bounds[group], word_bounds[group + 1]):
                counts[row] += tally[words[row]]
    return result

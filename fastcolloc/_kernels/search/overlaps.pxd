# Chooses among matches of phrases that overlap, in time linear in the number of matches.
#
# The finder adds matches to `pending` in the order of their starts. Once no later match can
# overlap them, it calls resolve_overlaps, which moves the winners to `chosen`.
#
# Functions here raise MemoryError, or KeyboardInterrupt in the main thread, and take the GIL only
# for that. After the stop flag is set they return early, with some matches left out.

from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport int32_t, uint32_t
from libc.stdlib cimport free
from libc.string cimport memset

from ..containers.buffer cimport Buffer, reserve
from ..intrinsics cimport is_set
from ..typedefs cimport flag_t, position_t


cdef enum:
    LONGEST_INSERTION_SORT = 32
    DIGIT_BITS = 8
    STEPS_BETWEEN_CHECKS = 1 << 16


cdef packed struct Match:
    position_t start
    int32_t length
    int32_t phrase      # its row among the phrases; a lower row is a better phrase


cdef struct Selection:
    Buffer chosen           # Matches that do not overlap, from left to right
    Buffer pending          # Matches that form one chain of overlaps
    position_t pending_end  # the position after the last token of any pending match
    Buffer scratch
    const flag_t* stop      # NULL in the calling thread, which checks for signals instead


cdef inline Selection new_selection(const flag_t* stop) noexcept nogil:
    cdef Selection selection
    memset(&selection, 0, sizeof(selection))
    selection.stop = stop
    return selection


cdef inline void free_selection(Selection* selection) noexcept nogil:
    free(selection.chosen.data)
    free(selection.pending.data)
    free(selection.scratch.data)


# The only two functions here that take the GIL.
cdef inline int raise_no_memory() except -1 with gil:
    raise MemoryError("no memory for more matches of phrases")


cdef inline int check_signals() except -1 with gil:
    return PyErr_CheckSignals()


cdef inline int reserve_or_raise(Buffer* buffer, size_t n_bytes) except -1 nogil:
    return 0 if reserve(buffer, n_bytes) else raise_no_memory()


cdef inline int append_match(Buffer* matches, Match match) except -1 nogil:
    reserve_or_raise(matches, sizeof(Match))
    (<Match*>(matches.data + matches.size))[0] = match
    matches.size += sizeof(Match)
    return 0


cdef inline bint is_stopped(const Selection* selection, size_t step) except -1 nogil:
    """Whether a loop should give up at this step. Most steps do not look."""
    if (step + 1) % STEPS_BETWEEN_CHECKS:
        return False
    return check_signals() if selection.stop == NULL else is_set(selection.stop)


cdef inline void keep_best_pending(Selection* selection) noexcept nogil:
    """Keep only the best of the pending matches, which all start at one position."""
    cdef Match* pending = <Match*>selection.pending.data
    cdef size_t i
    for i in range(1, selection.pending.size // sizeof(Match)):
        if pending[i].phrase < pending[0].phrase:
            pending[0] = pending[i]
    selection.pending.size = sizeof(Match)
    selection.pending_end = pending[0].start + pending[0].length


cdef inline int resolve_overlaps(Selection* selection) except -1 nogil:
    """Take the pending matches from best to worst, each if none of its tokens is taken yet."""
    cdef size_t n_matches = selection.pending.size // sizeof(Match), i
    cdef const Match* matches = <Match*>selection.pending.data
    if n_matches <= 1:
        selection.pending.size = 0
        return append_match(&selection.chosen, matches[0]) if n_matches else 0
    cdef position_t origin = matches[0].start, n_tokens = selection.pending_end - origin, first, k
    sort_pending_by_phrase(selection, n_matches)
    matches = <Match*>selection.pending.data
    selection.pending.size = 0
    # For each token: the length of the match that took it, or 0; the phrase that starts there.
    reserve_or_raise(&selection.scratch, 2 * n_tokens * sizeof(int32_t))
    cdef int32_t* lengths = <int32_t*>selection.scratch.data
    cdef int32_t* phrases = lengths + n_tokens
    memset(lengths, 0, n_tokens * sizeof(int32_t))
    for i in range(n_matches):
        if is_stopped(selection, i):
            return 0
        first = matches[i].start - origin
        for k in range(first, first + matches[i].length):
            if lengths[k]:
                break
        else:
            phrases[first] = matches[i].phrase
            for k in range(first, first + matches[i].length):
                lengths[k] = matches[i].length
    k = i = 0
    while k < n_tokens and not is_stopped(selection, i):
        if lengths[k]:
            append_match(&selection.chosen, Match(origin + k, lengths[k], phrases[k]))
        k += max(lengths[k], 1)
        i += 1
    return 0


cdef inline int sort_pending_by_phrase(Selection* selection, size_t n_matches) except -1 nogil:
    """The sort is stable, so the matches of one phrase stay in order from left to right."""
    cdef Match* matches = <Match*>selection.pending.data
    cdef Match moving
    cdef size_t i, k
    cdef uint32_t differing_bits = 0
    cdef int shift = 0
    if n_matches <= LONGEST_INSERTION_SORT:
        for i in range(1, n_matches):
            moving, k = matches[i], i
            while k and matches[k - 1].phrase > moving.phrase:
                matches[k] = matches[k - 1]
                k -= 1
            matches[k] = moving
        return 0
    for i in range(n_matches):
        differing_bits |= matches[i].phrase ^ matches[0].phrase
    while differing_bits:
        sort_pending_by_digit(selection, n_matches, shift)
        differing_bits >>= DIGIT_BITS
        shift += DIGIT_BITS
    return 0


cdef inline int sort_pending_by_digit(Selection* selection, size_t n_matches,
                                      int shift) except -1 nogil:
    """One pass of a radix sort: into `scratch`, which then changes places with `pending`."""
    cdef size_t cursors[(1 << DIGIT_BITS) + 1]
    cdef size_t i, digit, mask = (1 << DIGIT_BITS) - 1
    reserve_or_raise(&selection.scratch, n_matches * sizeof(Match))
    cdef const Match* matches = <Match*>selection.pending.data
    cdef Match* out = <Match*>selection.scratch.data
    memset(cursors, 0, sizeof(cursors))
    for i in range(n_matches):
        cursors[(matches[i].phrase >> shift & mask) + 1] += 1
    for digit in range(mask):
        cursors[digit + 1] += cursors[digit]
    for i in range(n_matches):
        if is_stopped(selection, i):
            return 0
        digit = matches[i].phrase >> shift & mask
        out[cursors[digit]] = matches[i]
        cursors[digit] += 1
    selection.pending, selection.scratch = selection.scratch, selection.pending
    selection.scratch.size = 0
    return 0

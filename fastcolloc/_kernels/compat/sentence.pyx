"""One sentence's candidate phrases: scores them, then joins them greedily from the left."""

cimport cython
from cpython.unicode cimport PyUnicode_DecodeUTF8
from libc.math cimport INFINITY
from libc.stdint cimport uint8_t, uint64_t
from libc.stdlib cimport free, malloc
from libc.string cimport memcpy, memset

from ..containers.buffer cimport Buffer, reserve
from ..containers.hash_table cimport find_entry, prefetch_entry
from ..containers.sieve cimport Sieve, add_to_sieve, may_hold, new_sieve
from ..containers.word_table cimport PADDING, Span, WordTable
from ..text.python_strings cimport append_text, move_down
from ..typedefs cimport count_t, position_t, word_t
from .candidates cimport Candidates, Formula, head_t, pack_key, score_candidate


# The key of a candidate whose head is not in the table.
cdef uint64_t UNSEEN = <uint64_t>-1

# Eight 0xFF bytes and eight zeros. The eight from 8 - k on are a mask that keeps the first k bytes
# of a text, in either byte order.
cdef uint8_t BYTE_MASKS[16]
memset(BYTE_MASKS, 0xFF, 8)


cdef inline uint64_t fingerprint(const uint8_t* text, Span span) noexcept:
    """A quick hash of a span's length and first and last eight bytes. The text must be padded."""
    cdef Py_ssize_t length = span.end - span.start, size = min(length, 8)
    cdef uint64_t first, last, keep
    memcpy(&first, text + span.start, 8)
    memcpy(&last, text + span.end - size, 8)
    memcpy(&keep, BYTE_MASKS + 8 - size, 8)
    return (first & keep) * 0x9E3779B97F4A7C15ULL + (last & keep) + length


@cython.final
cdef class PhraseScores:
    """The joined phrases of a frozen model.

    scores : (len(phrases),) each phrase's score
    """

    cdef WordTable phrases
    cdef const double[::1] scores
    cdef Sieve sieve
    cdef object sieve_bits

    def __cinit__(self, WordTable phrases not None, const double[::1] scores not None):
        if len(phrases) != scores.shape[0]:
            raise ValueError("each phrase needs one score")
        self.phrases, self.scores = phrases, scores
        self.sieve_bits = new_sieve(&self.sieve, phrases.n_words)
        cdef const position_t* offsets = <position_t*>phrases.offsets.data
        cdef size_t i
        for i in range(phrases.n_words):
            add_to_sieve(&self.sieve,
                         fingerprint(phrases.text.data, Span(offsets[i], offsets[i + 1])))


@cython.final
cdef class Sentence:
    """Candidate k runs from the k-th word that is no connector to the next one.

    `refuse(token)` is given a token that is no str, and raises.
    """

    cdef list tokens
    cdef Py_ssize_t n_tokens
    cdef Py_ssize_t n_candidates
    # The tokens with the delimiter between them, so that a joined candidate is a span of it.
    cdef Buffer text
    # These share one allocation, and each has room for n_tokens items.
    cdef Span* spans            # each token's bytes
    cdef Span* joined           # each candidate's bytes
    cdef Span* likely           # the bytes of the candidates that pass a sieve
    cdef Py_ssize_t* places     # the positions of the tokens that are not connectors
    cdef double* scores         # each candidate's score
    cdef uint64_t* keys         # each candidate's key, or each likely candidate's number
    cdef word_t* ids            # the result of the latest search in a word table

    def __cinit__(self, tokens, delimiter, WordTable connectors not None, refuse):
        self.tokens = list(tokens)
        cdef Py_ssize_t i, n = len(self.tokens), n_places = 0
        self.spans = <Span*>malloc(1 + n * (3 * sizeof(Span) + sizeof(Py_ssize_t) + sizeof(double)
                                            + sizeof(uint64_t) + sizeof(word_t)))
        if self.spans == NULL or not reserve(&self.text, 8 * n + PADDING):
            raise MemoryError("no memory for a sentence")
        if not isinstance(delimiter, str):
            raise TypeError("delimiter must be a str")
        append_text(&self.text, delimiter)
        cdef int one_byte_delimiter = self.text.data[0] if self.text.size == 1 else -1
        self.joined = self.spans + n
        self.likely = self.joined + n
        self.scores = <double*>(self.likely + n)
        self.keys = <uint64_t*>(self.scores + n)
        self.places = <Py_ssize_t*>(self.keys + n)
        self.ids = <word_t*>(self.places + n)
        for i in range(n):
            token = self.tokens[i]
            if not isinstance(token, str):
                refuse(token)
                raise TypeError("a token must be a str")
            self.spans[i].start = self.text.size
            append_text(&self.text, token)
            self.spans[i].end = self.text.size
            if one_byte_delimiter >= 0:
                # One byte fits in the padding that the token left.
                self.text.data[self.text.size] = <uint8_t>one_byte_delimiter
                self.text.size += 1
            else:
                append_text(&self.text, delimiter)
            self.ids[i], self.scores[i] = -1, -INFINITY
        if connectors.n_words:
            connectors.find(self.text.data, self.spans, n, self.ids)
        for i in range(n):
            self.places[n_places] = i
            n_places += self.ids[i] < 0
        self.n_tokens, self.n_candidates = n, max(n_places - 1, 0)
        for i in range(self.n_candidates):
            self.joined[i] = Span(self.spans[self.places[i]].start,
                                  self.spans[self.places[i + 1]].end)

    def __dealloc__(self):
        free(self.text.data)
        free(self.spans)

    cdef inline str decode_candidate(self, Py_ssize_t k):
        return PyUnicode_DecodeUTF8(<const char*>self.text.data + self.joined[k].start,
                                    self.joined[k].end - self.joined[k].start, "surrogatepass")

    cdef void find_keys(self, Candidates counts) noexcept:
        cdef Py_ssize_t k, i
        cdef head_t head
        cdef bint seen
        counts.words.find(self.text.data, self.spans, self.n_tokens, self.ids)
        for k in range(self.n_candidates):
            head = self.ids[self.places[k]]
            seen = head >= 0
            for i in range(self.places[k] + 1, self.places[k + 1]):
                head = <head_t>-find_entry(&counts.heads, pack_key(head, self.ids[i])).value
                seen &= head < 0
            self.keys[k] = pack_key(head, self.ids[self.places[k + 1]]) if seen else UNSEEN
            prefetch_entry(&counts.pairs, self.keys[k])

    cdef inline count_t word_count(self, Candidates counts, Py_ssize_t k) noexcept:
        return counts.word_count(self.ids[self.places[k]])

    def list_counts(self, Candidates counts not None):
        """For each candidate, the counts of its first word, its last word and itself."""
        cdef Py_ssize_t k
        self.find_keys(counts)
        return [(self.word_count(counts, k), self.word_count(counts, k + 1),
                 find_entry(&counts.pairs, self.keys[k]).value)
                for k in range(self.n_candidates)]

    def set_scores(self, scores):
        """Take one score for each candidate from a sequence."""
        cdef Py_ssize_t k
        for k in range(self.n_candidates):
            self.scores[k] = scores[k]

    def score_by_formula(self, Candidates counts not None, bint npmi, double min_count,
                         double n_tokens):
        """Score the candidates from a model's counts, by NPMI or by the original formula."""
        cdef Formula formula = Formula(npmi, min_count, len(counts), n_tokens)
        cdef Py_ssize_t k
        self.find_keys(counts)
        for k in range(self.n_candidates):
            self.scores[k] = score_candidate(
                &formula, self.word_count(counts, k), self.word_count(counts, k + 1),
                find_entry(&counts.pairs, self.keys[k]).value)

    def score_by_table(self, PhraseScores table not None):
        """Give the candidates that are among a frozen model's phrases their scores."""
        cdef Py_ssize_t k, i, n_likely = 0
        for k in range(self.n_candidates):
            self.keys[n_likely], self.likely[n_likely] = k, self.joined[k]
            n_likely += may_hold(&table.sieve, fingerprint(self.text.data, self.joined[k]))
        table.phrases.find(self.text.data, self.likely, n_likely, self.ids)
        for i in range(n_likely):
            if <size_t>self.ids[i] < <size_t>table.scores.shape[0]:
                self.scores[self.keys[i]] = table.scores[self.ids[i]]

    def score_by_dict(self, scores):
        """Give the candidates their scores in a mapping from joined phrases, if they have any."""
        cdef Py_ssize_t k
        for k in range(self.n_candidates):
            if type(scores) is dict:
                score = (<dict>scores).get(self.decode_candidate(k))
            else:
                score = scores.get(self.decode_candidate(k))
            if score is not None:
                self.scores[k] = score

    def join(self, double threshold, bint with_scores):
        """The new tokens; with scores, each paired with its score or None. Call it once."""
        cdef list tokens = self.tokens
        cdef Py_ssize_t k = 0, read = 0, written = 0
        if tokens is None:
            raise ValueError("the sentence is joined already")
        self.tokens = None
        if with_scores:
            tokens = [(token, None) for token in tokens]
        while k < self.n_candidates:
            if self.scores[k] > threshold:
                move_down(tokens, written, read, self.places[k])
                written += self.places[k] - read
                phrase = self.decode_candidate(k)
                tokens[written] = (phrase, self.scores[k]) if with_scores else phrase
                read = self.places[k + 1] + 1
                written += 1
                k += 1
            k += 1
        del tokens[written:read]
        return tokens

"""One sentence's candidate phrases: scores them, then joins them greedily from the left."""

cimport cython
from cpython.unicode cimport PyUnicode_DecodeUTF8
from libc.math cimport INFINITY
from libc.stdint cimport uint64_t
from libc.stdlib cimport free, malloc

from .buffer cimport Buffer, reserve
from .candidates cimport Candidates, Formula, find_entry, head_t, home, key_of, score_of
from .intrinsics cimport prefetch
from .text cimport append_text
from .typedefs cimport count_t, word_t
from .word_table cimport PADDING, Span, WordTable


cdef uint64_t UNSEEN = <uint64_t>-1


@cython.final
cdef class PhraseScores:
    """The distinct joined phrases of a table, with one score each."""

    cdef WordTable phrases
    cdef const double[::1] scores

    def __cinit__(self, WordTable phrases not None, const double[::1] scores not None):
        if len(phrases) != scores.shape[0]:
            raise ValueError("each phrase needs one score")
        self.phrases, self.scores = phrases, scores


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
    # One allocation, with room for one of each a token.
    cdef Span* spans
    cdef Span* joined
    cdef Py_ssize_t* places
    cdef double* scores
    cdef uint64_t* keys
    cdef word_t* ids

    def __cinit__(self, tokens, delimiter, WordTable connectors not None, refuse):
        self.tokens = list(tokens)
        cdef Py_ssize_t i, n = len(self.tokens), n_places = 0
        self.spans = <Span*>malloc(1 + n * (2 * sizeof(Span) + sizeof(Py_ssize_t) + sizeof(double)
                                            + sizeof(uint64_t) + sizeof(word_t)))
        if self.spans == NULL or not reserve(&self.text, 16 * n + PADDING):
            raise MemoryError("no memory for a sentence")
        if not isinstance(delimiter, str):
            raise TypeError("delimiter must be a str")
        self.joined = self.spans + n
        self.scores = <double*>(self.joined + n)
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

    cdef inline str phrase(self, Py_ssize_t k):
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
                head = <head_t>-find_entry(&counts.heads.entries, key_of(head, self.ids[i])).value
                seen &= head < 0
            self.keys[k] = key_of(head, self.ids[self.places[k + 1]]) if seen else UNSEEN
            prefetch(home(&counts.pairs.entries, self.keys[k]))

    cdef inline count_t word_count(self, Candidates counts, Py_ssize_t k) noexcept:
        return counts.word_count(self.ids[self.places[k]])

    def counts(self, Candidates counts not None):
        """For each candidate, the counts of its first word, its last word and itself."""
        cdef Py_ssize_t k
        self.find_keys(counts)
        return [(self.word_count(counts, k), self.word_count(counts, k + 1),
                 find_entry(&counts.pairs.entries, self.keys[k]).value)
                for k in range(self.n_candidates)]

    def score_as(self, scores):
        cdef Py_ssize_t k
        for k in range(self.n_candidates):
            self.scores[k] = scores[k]

    def score_by_formula(self, Candidates counts not None, bint npmi, double min_count,
                         double n_tokens):
        cdef Formula formula = Formula(npmi, min_count, len(counts), n_tokens)
        cdef Py_ssize_t k
        self.find_keys(counts)
        for k in range(self.n_candidates):
            self.scores[k] = score_of(
                &formula, self.word_count(counts, k), self.word_count(counts, k + 1),
                find_entry(&counts.pairs.entries, self.keys[k]).value)

    def score_by_table(self, PhraseScores table not None):
        cdef Py_ssize_t k
        table.phrases.find(self.text.data, self.joined, self.n_candidates, self.ids)
        for k in range(self.n_candidates):
            if <size_t>self.ids[k] < <size_t>table.scores.shape[0]:
                self.scores[k] = table.scores[self.ids[k]]

    def score_by_dict(self, scores):
        cdef Py_ssize_t k
        for k in range(self.n_candidates):
            if type(scores) is dict:
                score = (<dict>scores).get(self.phrase(k))
            else:
                score = scores.get(self.phrase(k))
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
                while read < self.places[k]:
                    tokens[written] = tokens[read]
                    read += 1
                    written += 1
                phrase = self.phrase(k)
                tokens[written] = (phrase, self.scores[k]) if with_scores else phrase
                read = self.places[k + 1] + 1
                written += 1
                k += 1
            k += 1
        del tokens[written:read]
        return tokens

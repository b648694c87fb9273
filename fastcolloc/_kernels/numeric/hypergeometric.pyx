"""The right tail of the hypergeometric distribution, in logs."""

from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport NAN, exp, isnan, lgamma, log, log1p

import numpy as np


cdef enum:
    # From here on, four terms of Stirling's series are exact to double precision.
    SMALL = 32
    TERMS_BETWEEN_SIGNAL_CHECKS = 1 << 22

cdef double TWO_PI = 6.283185307179586
# n! / (n / e)^n for each small n.
cdef double SMALL_FACTORS[SMALL]
cdef int k

SMALL_FACTORS[0] = 1
for k in range(1, SMALL):
    SMALL_FACTORS[k] = exp(lgamma(k + 1) - k * log(k) + k)


# A product of terms n! / (n / e)^n, kept as sqrt(factor) * exp(exponent).
cdef struct Factorials:
    double factor
    double exponent


# Sums the probabilities of ever more extreme tables, relative to that of the observed table. Each
# step subtracts one from two opposite cells (`falling`) and adds one to the other two (`rising`).
cdef struct Series:
    double falling[2]
    double rising[2]
    double term
    double total


cdef inline void include_factorial(Factorials* product, double n) noexcept nogil:
    cdef double x, square
    if 0 <= n < SMALL:
        product.factor *= SMALL_FACTORS[<int>n] * SMALL_FACTORS[<int>n]
        return
    x = 1 / n
    square = x * x
    product.factor *= TWO_PI * n
    product.exponent += x * (1. / 12 - square * (1. / 360 - square * (1. / 1260 - square / 1680)))


cdef double log_table_probability(double a, double b, double c, double d,
                                  double divergence) noexcept nogil:
    """The log of the probability of exactly the table with these four cells.

    The factorials' huge parts (n / e)^n nearly cancel, so they are left out here. What remains of
    them is exp(-divergence), which the caller computes without cancellation.
    """
    cdef Factorials above = Factorials(1, 0), below = Factorials(1, 0)
    # In an order that is the same for a table and its transpose, so that the two tie.
    b, c = min(b, c), max(b, c)
    include_factorial(&above, a + b)
    include_factorial(&above, a + c)
    include_factorial(&above, b + d)
    include_factorial(&above, c + d)
    include_factorial(&below, a + b + c + d)
    include_factorial(&below, a)
    include_factorial(&below, b)
    include_factorial(&below, c)
    include_factorial(&below, d)
    return log(above.factor / below.factor) / 2 + above.exponent - below.exponent - divergence


cdef bint add_terms(Series* series, Py_ssize_t* allowance) noexcept nogil:
    """Add up to `allowance` terms, and reduce it. True once the rest is too small to matter."""
    cdef Series s = series[0]
    cdef Py_ssize_t left = allowance[0]
    while left > 0 and s.term > s.total * 1e-17:
        s.rising[0] += 1
        s.rising[1] += 1
        s.term *= s.falling[0] * s.falling[1] / (s.rising[0] * s.rising[1])
        s.falling[0] -= 1
        s.falling[1] -= 1
        s.total += s.term
        left -= 1
    series[0], allowance[0] = s, left
    return left > 0


def log_right_tails(const double[:, :] cells not None, const double[:] divergences not None):
    """Compute ln P(X >= O11) for each 2 x 2 table.

    cells : (4, n_tables) O22, O12, O21 and O11, as whole numbers of 0 or more
    divergences : (n_tables,) each table's sum of O ln(O / E)

    Returns an array of shape (n_tables,).
    """
    if cells.shape[0] != 4 or cells.shape[1] != divergences.shape[0]:
        raise ValueError("each table needs four cells and a divergence")
    tails = np.empty(cells.shape[1])
    cdef double[::1] out = tails
    cdef Py_ssize_t allowance = TERMS_BETWEEN_SIGNAL_CHECKS, i
    cdef double a, b, c, d, log_probability
    cdef bint attracted
    cdef Series series
    with nogil:
        for i in range(out.shape[0]):
            d, b, c, a = cells[0, i], cells[1, i], cells[2, i], cells[3, i]
            if isnan(divergences[i]):
                out[i] = NAN
                continue
            if a == 0 or d == 0:
                out[i] = 0
                continue
            # Terms fall only away from the expected count, so sum the tail that lies that way.
            attracted = a * d > b * c
            series.falling[0], series.falling[1] = (b, c) if attracted else (a, d)
            series.rising[0], series.rising[1] = (a, d) if attracted else (b, c)
            series.term, series.total = 1, attracted
            while not add_terms(&series, &allowance):
                allowance = TERMS_BETWEEN_SIGNAL_CHECKS
                with gil:
                    PyErr_CheckSignals()
            log_probability = log_table_probability(a, b, c, d, divergences[i])
            if attracted:
                out[i] = log_probability + log(series.total)
            else:
                out[i] = log1p(-exp(log_probability) * series.total)
    return tails

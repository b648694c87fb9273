"""The right tail of the hypergeometric distribution, in logs."""

from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport NAN, exp, isnan, lgamma, log, log1p

import numpy as np


cdef enum:
    # From here on, four terms of Stirling's series are exact to double precision.
    SMALL = 32
    TERMS_BETWEEN_SIGNAL_CHECKS = 1 << 22

cdef double TWO_PI = 6.283185307179586
# n! over (n / e)^n.
cdef double SMALL_FACTORS[SMALL]
cdef int k

SMALL_FACTORS[0] = 1
for k in range(1, SMALL):
    SMALL_FACTORS[k] = exp(lgamma(k + 1) - k * log(k) + k)


# The square of a product of factorials, each over its (n / e)^n, is factor * exp(2 * exponent).
cdef struct Factorials:
    double factor
    double exponent


# The chances of ever more extreme tables, over that of the first. Each step takes one from two
# opposite cells and adds one to the others.
cdef struct Series:
    double falling[2]
    double rising[2]
    double term
    double total


cdef inline void multiply(Factorials* product, double n) noexcept nogil:
    cdef double x, square
    if 0 <= n < SMALL:
        product.factor *= SMALL_FACTORS[<int>n] * SMALL_FACTORS[<int>n]
        return
    x = 1 / n
    square = x * x
    product.factor *= TWO_PI * n
    product.exponent += x * (1. / 12 - square * (1. / 360 - square * (1. / 1260 - square / 1680)))


cdef double log_chance(double a, double b, double c, double d, double divergence) noexcept nogil:
    """Of exactly this table. The factorials' huge parts would cancel: they are `divergence`."""
    cdef Factorials above = Factorials(1, 0), below = Factorials(1, 0)
    # In an order that is the same for a table and its transpose, so that the two tie.
    b, c = min(b, c), max(b, c)
    multiply(&above, a + b)
    multiply(&above, a + c)
    multiply(&above, b + d)
    multiply(&above, c + d)
    multiply(&below, a + b + c + d)
    multiply(&below, a)
    multiply(&below, b)
    multiply(&below, c)
    multiply(&below, d)
    return log(above.factor / below.factor) / 2 + above.exponent - below.exponent - divergence


cdef bint add_terms(Series* series, Py_ssize_t* allowance) noexcept nogil:
    """True once the rest is too small to show; False if the allowance runs out first."""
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
    """ln P(X >= O11) for each column (O22, O12, O21, O11) of whole numbers, 0 or more.

    `divergences` holds each table's sum of O ln(O / E).
    """
    if cells.shape[0] != 4 or cells.shape[1] != divergences.shape[0]:
        raise ValueError("each table needs four cells and a divergence")
    tails = np.empty(cells.shape[1])
    cdef double[::1] out = tails
    cdef Py_ssize_t allowance = TERMS_BETWEEN_SIGNAL_CHECKS, i
    cdef double a, b, c, d, chance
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
            chance = log_chance(a, b, c, d, divergences[i])
            if attracted:
                out[i] = chance + log(series.total)
            else:
                out[i] = log1p(-exp(chance) * series.total)
    return tails

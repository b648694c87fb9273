# Writes numbers exactly as Python's `repr` does. Each function returns the end of what it wrote.
#
# The shortest digits of a double are found by Raffaello Giulietti's Schubfach method: scale the
# interval of the reals that round to it by a power of ten, so that it holds one or two integers.

from libc.stdint cimport int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy, memset

from ..intrinsics cimport fold_multiply


cdef enum:
    # The most bytes that a number takes, as in -1.2345678901234567e-308.
    LONGEST_NUMBER = 24
    # The most bytes that are overwritten while a number is written.
    ROOM_FOR_NUMBER = 48
    # The table of powers runs from 10**LEAST_POWER to 10**GREATEST_POWER.
    LEAST_POWER = -292
    GREATEST_POWER = 324


# The first 128 bits of a power of ten, rounded up.
cdef struct Power:
    uint64_t high
    uint64_t low


# The number digits * 10**exponent.
cdef struct Decimal:
    uint64_t digits
    int exponent


cdef inline void put_two_digits(uint8_t* out, uint32_t value) noexcept nogil:
    cdef const char* pairs = (
        b"00010203040506070809101112131415161718192021222324252627282930313233343536373839"
        b"40414243444546474849505152535455565758596061626364656667686970717273747576777879"
        b"8081828384858687888990919293949596979899"
    )
    memcpy(out, pairs + 2 * value, 2)


cdef inline void put_eight_digits(uint8_t* out, uint32_t value) noexcept nogil:
    cdef uint32_t high = value // 10000, low = value % 10000
    put_two_digits(out, high // 100)
    put_two_digits(out + 2, high % 100)
    put_two_digits(out + 4, low // 100)
    put_two_digits(out + 6, low % 100)


cdef inline uint8_t* put_short_integer(uint8_t* out, uint32_t value) noexcept nogil:
    """For values below 10**8. It has no branch on the length, which varies from row to row."""
    cdef uint8_t[16] padded
    cdef int size = (1 + <int>(value > 9) + <int>(value > 99) + <int>(value > 999)
                     + <int>(value > 9999) + <int>(value > 99999) + <int>(value > 999999)
                     + <int>(value > 9999999))
    cdef uint64_t digits
    put_eight_digits(padded, value)
    memset(padded + 8, 0, 8)
    memcpy(&digits, padded + 8 - size, 8)
    memcpy(out, &digits, 8)
    return out + size


cdef inline uint8_t* put_unsigned(uint8_t* out, uint64_t value) noexcept nogil:
    cdef uint64_t high = value // 100000000
    if high == 0:
        return put_short_integer(out, <uint32_t>value)
    if high < 100000000:
        out = put_short_integer(out, <uint32_t>high)
    else:
        out = put_short_integer(out, <uint32_t>(high // 100000000))
        put_eight_digits(out, <uint32_t>(high % 100000000))
        out += 8
    put_eight_digits(out, <uint32_t>(value % 100000000))
    return out + 8


cdef inline uint8_t* put_integer(uint8_t* out, int64_t value) noexcept nogil:
    if value >= 0:
        return put_unsigned(out, value)
    out[0] = c"-"
    return put_unsigned(out + 1, ~<uint64_t>value + 1)


cdef inline uint64_t multiply_high(uint64_t a, uint64_t b) noexcept nogil:
    return fold_multiply(a, b) ^ (a * b)


cdef inline uint64_t scale_to_odd(Power power, uint64_t value) noexcept nogil:
    """power * value / 2**128, rounded down and made odd unless it is exact."""
    cdef uint64_t carried = multiply_high(power.low, value)
    cdef uint64_t fraction = power.high * value + carried
    return (multiply_high(power.high, value) + (fraction < carried)) | <uint64_t>(fraction > 1)


cdef inline Decimal find_shortest(uint64_t bits, const Power* powers) noexcept nogil:
    """The nearest of the shortest decimals that read back as this positive, finite double."""
    cdef uint64_t fraction = bits & ((<uint64_t>1 << 52) - 1)
    cdef int biased = <int>(bits >> 52)
    # The double is mantissa * 2**exponent.
    cdef uint64_t mantissa = fraction | <uint64_t>(biased != 0) << 52
    cdef int exponent = max(biased, 1) - 1075
    # Below a power of two, the next double is only half as far away.
    cdef int is_lopsided = fraction == 0 and biased > 1
    # The factors are log10(2), log10(4 / 3) and log2(10) in fixed point.
    cdef int k = (exponent * 1262611 - is_lopsided * 524031) >> 22
    cdef int shift = exponent + ((-k * 1741647) >> 19) + 1
    cdef Power power = powers[-k - LEAST_POWER]
    # The interval in quarters of 10**k. Its ends belong to it if the mantissa is even.
    cdef uint64_t lower = scale_to_odd(power, (4 * mantissa - 2 + is_lopsided) << shift)
    cdef uint64_t middle = scale_to_odd(power, (4 * mantissa) << shift)
    cdef uint64_t upper = scale_to_odd(power, (4 * mantissa + 2) << shift)
    lower += mantissa & 1
    upper -= mantissa & 1

    cdef uint64_t digits = middle // 4, tens = digits // 10
    cdef bint fits_below = lower <= 40 * tens, fits_above = 40 * tens + 40 <= upper
    if digits >= 10 and fits_below != fits_above:
        return Decimal(tens + fits_above, k + 1)
    fits_below, fits_above = lower <= 4 * digits, 4 * digits + 4 <= upper
    if fits_below != fits_above:
        return Decimal(digits + fits_above, k)
    # Both fit: take the nearer, and of two as near the even one.
    return Decimal(digits + (middle + (digits & 1) > 4 * digits + 2), k)


cdef inline uint8_t* put_double(uint8_t* out, uint64_t bits, const Power* powers) noexcept nogil:
    """`bits` are those of a finite double."""
    out[0] = c"-"
    out += bits >> 63
    bits &= ~(<uint64_t>1 << 63)
    if bits == 0:
        memcpy(out, b"0.0", 3)
        return out + 3
    cdef Decimal decimal = find_shortest(bits, powers)
    cdef uint8_t[48] digits
    memset(digits, c"0", 48)
    cdef uint8_t* end = put_unsigned(digits, decimal.digits)
    memset(end, c"0", 8)
    cdef int size = <int>(end - <uint8_t*>digits)
    # The number of digits before the point.
    cdef int point = size + decimal.exponent
    while digits[size - 1] == c"0":
        size -= 1
    if -4 < point <= 0:
        memcpy(out, b"0.000", 5)
        memcpy(out + 2 - point, digits, 17)
        return out + 2 - point + size
    if 0 < point <= 16:
        memcpy(out, digits, 16)
        out[point] = c"."
        memcpy(out + point + 1, digits + point, 16)
        return out + max(size, point + 1) + 1
    out[0], out[1] = digits[0], c"."
    memcpy(out + 2, digits + 1, 16)
    out += size + (size > 1)
    memcpy(out, b"e+0" if point > 0 else b"e-0", 3)
    point = point - 1 if point > 0 else 1 - point
    return put_short_integer(out + 2 + (point < 10), point)

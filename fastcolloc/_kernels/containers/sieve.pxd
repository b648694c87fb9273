# A Bloom filter with one hash: a set that may wrongly say "present", but never wrongly "absent".
#
# Most neighbouring words are not a phrase. Asking a hash table about each would mispredict a
# branch nearly every time; a sieve turns them away without one.

from libc.stdint cimport uint8_t, uint64_t

from ..intrinsics cimport scramble


cdef struct Sieve:
    uint8_t* bits
    uint64_t mask


cdef inline object new_sieve(Sieve* sieve, size_t n_items):
    """Make an empty sieve. Returns the object that owns its bits, which the caller must keep."""
    cdef uint64_t n_bits = 64
    while n_bits < 32 * <uint64_t>n_items:
        n_bits *= 2
    owner = bytearray(n_bits // 8)
    sieve[0] = Sieve(<bytearray>owner, n_bits - 1)
    return owner


cdef inline void add_to_sieve(Sieve* sieve, uint64_t fingerprint) noexcept nogil:
    cdef uint64_t bit = scramble(fingerprint) & sieve.mask
    sieve.bits[bit >> 3] |= 1 << (bit & 7)


cdef inline bint may_hold(const Sieve* sieve, uint64_t fingerprint) noexcept nogil:
    cdef uint64_t bit = scramble(fingerprint) & sieve.mask
    return sieve.bits[bit >> 3] >> (bit & 7) & 1

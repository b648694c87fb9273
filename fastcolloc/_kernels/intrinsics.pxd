# What C does not offer portably.

from libc.stdint cimport uint64_t

from .typedefs cimport flag_t


cdef extern from *:
    """
    #include <stdint.h>

    #if defined(__GNUC__) || defined(__clang__)
    #define fc_prefetch(address) __builtin_prefetch(address)
    #elif defined(_M_X64)
    #include <xmmintrin.h>
    #define fc_prefetch(address) _mm_prefetch((const char *)(address), _MM_HINT_T0)
    #else
    #define fc_prefetch(address) ((void)(address))
    #endif

    #define fc_is_set(flag) (*(const volatile int32_t *)(flag) != 0)

    static inline uint64_t fc_fold_multiply(uint64_t a, uint64_t b) {
    #ifdef __SIZEOF_INT128__
        __uint128_t product = (__uint128_t)a * b;
        return (uint64_t)product ^ (uint64_t)(product >> 64);
    #else
        uint64_t a_low = (uint32_t)a, b_low = (uint32_t)b;
        uint64_t middle = (a >> 32) * b_low + (a_low * b_low >> 32);
        uint64_t carry = ((uint32_t)middle + a_low * (b >> 32)) >> 32;
        return (a * b) ^ ((a >> 32) * (b >> 32) + (middle >> 32) + carry);
    #endif
    }
    """
    void prefetch "fc_prefetch"(const void* address) noexcept nogil
    # Reads a flag that another thread may have set.
    bint is_set "fc_is_set"(const flag_t* flag) noexcept nogil
    # The two halves of the 128-bit product, xored.
    uint64_t fold_multiply "fc_fold_multiply"(uint64_t a, uint64_t b) noexcept nogil


cdef inline uint64_t scramble(uint64_t bits) noexcept nogil:
    """Spread every bit over the whole word. The factor is 2^64 over the golden ratio."""
    return fold_multiply(bits, 0x9E3779B97F4A7C15ULL)

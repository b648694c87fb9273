# What C does not offer portably.

from libc.stdint cimport uint64_t

from .typedefs cimport flag_t


cdef extern from *:
    """
    #include <stdint.h>
    #include <stdlib.h>

    #if defined(__GNUC__) || defined(__clang__)
    #define fc_prefetch(address) __builtin_prefetch(address)
    #define fc_prefetch_once(address) __builtin_prefetch(address, 0, 0)
    #elif defined(_M_X64)
    #include <xmmintrin.h>
    #define fc_prefetch(address) _mm_prefetch((const char *)(address), _MM_HINT_T0)
    #define fc_prefetch_once(address) _mm_prefetch((const char *)(address), _MM_HINT_NTA)
    #else
    #define fc_prefetch(address) ((void)(address))
    #define fc_prefetch_once(address) ((void)(address))
    #endif

    #ifdef _MSC_VER
    #include <intrin.h>
    static inline int fc_lowest_bit(uint64_t bits) {
        unsigned long place;
        _BitScanForward64(&place, bits);
        return (int)place;
    }
    #else
    #define fc_lowest_bit(bits) __builtin_ctzll(bits)
    #endif

    #ifdef __linux__
    #include <sys/mman.h>
    #endif

    static inline void *fc_zeroed_table(size_t n_slots, size_t slot_size) {
        void *table = calloc(n_slots, slot_size);
    #ifdef MADV_HUGEPAGE
        if (table != NULL && n_slots * slot_size >= (4 << 20))
            madvise((void *)((uintptr_t)table & ~(uintptr_t)4095), n_slots * slot_size,
                    MADV_HUGEPAGE);
    #endif
        return table;
    }

    #define fc_is_set(flag) (*(const volatile int32_t *)(flag) != 0)

    static inline uint64_t fc_fold_multiply(uint64_t a, uint64_t b) {
    #ifdef __SIZEOF_INT128__
        /* As two products: gcc passes a 128-bit variable through the stack. */
        return (a * b) ^ (uint64_t)((__uint128_t)a * b >> 64);
    #else
        uint64_t a_low = (uint32_t)a, b_low = (uint32_t)b;
        uint64_t middle = (a >> 32) * b_low + (a_low * b_low >> 32);
        uint64_t carry = ((uint32_t)middle + a_low * (b >> 32)) >> 32;
        return (a * b) ^ ((a >> 32) * (b >> 32) + (middle >> 32) + carry);
    #endif
    }
    """
    void prefetch "fc_prefetch"(const void* address) noexcept nogil
    # For memory that is read once, and should not push anything else out of the cache.
    void prefetch_once "fc_prefetch_once"(const void* address) noexcept nogil
    # The place of the lowest bit that is set; there must be one.
    int lowest_bit "fc_lowest_bit"(uint64_t bits) noexcept nogil
    # calloc, with huge pages where they can be had: random probes then miss the TLB less.
    void* zeroed_table "fc_zeroed_table"(size_t n_slots, size_t slot_size) noexcept nogil
    # Reads a flag that another thread may have set.
    bint is_set "fc_is_set"(const flag_t* flag) noexcept nogil
    # The two halves of the 128-bit product, xored.
    uint64_t fold_multiply "fc_fold_multiply"(uint64_t a, uint64_t b) noexcept nogil


cdef inline uint64_t scramble(uint64_t bits) noexcept nogil:
    """Spread every bit over the whole word. The factor is 2^64 over the golden ratio."""
    return fold_multiply(bits, 0x9E3779B97F4A7C15ULL)

# Tests on 64 bytes at once: with SSE2 on x86-64, with NEON on ARM64, and by a loop elsewhere.
#
# A test gives a Window whose bytes are 0xFF where it holds and 0 where it does not. Combine such
# Windows first and call `to_bits` last, because leaving the vector registers is the slow step.

from libc.stdint cimport uint8_t, uint64_t


cdef extern from *:
    """
    #include <stdint.h>

    #if defined(__SSE2__) || defined(_M_X64)
    #include <emmintrin.h>
    #define FC_HAS_VECTORS 1
    #define FC_LANES 4
    typedef __m128i fc_lane;
    #define fc_lane_load(bytes) _mm_loadu_si128((const __m128i *)(bytes))
    #define fc_lane_equal(a, byte) _mm_cmpeq_epi8(a, _mm_set1_epi8((char)(byte)))
    /* SSE2 compares signed bytes, so move `low` to -128 first. */
    #define fc_lane_between(a, low, high) _mm_cmpgt_epi8( \\
        _mm_set1_epi8((char)((high) - (low) - 127)), \\
        _mm_add_epi8(a, _mm_set1_epi8((char)(128 - (low)))))
    #define fc_lane_or(a, b) _mm_or_si128(a, b)
    #define fc_lane_and(a, b) _mm_and_si128(a, b)
    static inline uint64_t fc_lanes_to_bits(const fc_lane *lanes) {
        return (uint64_t)(unsigned)_mm_movemask_epi8(lanes[0])
            | (uint64_t)(unsigned)_mm_movemask_epi8(lanes[1]) << 16
            | (uint64_t)(unsigned)_mm_movemask_epi8(lanes[2]) << 32
            | (uint64_t)(unsigned)_mm_movemask_epi8(lanes[3]) << 48;
    }

    #elif (defined(__aarch64__) && !defined(__AARCH64EB__)) || defined(_M_ARM64)
    #include <arm_neon.h>
    #define FC_HAS_VECTORS 1
    #define FC_LANES 4
    typedef uint8x16_t fc_lane;
    #define fc_lane_load(bytes) vld1q_u8(bytes)
    #define fc_lane_equal(a, byte) vceqq_u8(a, vdupq_n_u8(byte))
    #define fc_lane_between(a, low, high) \\
        vcleq_u8(vsubq_u8(a, vdupq_n_u8(low)), vdupq_n_u8((uint8_t)((high) - (low))))
    #define fc_lane_or(a, b) vorrq_u8(a, b)
    #define fc_lane_and(a, b) vandq_u8(a, b)
    static inline uint64_t fc_lanes_to_bits(const fc_lane *lanes) {
        /* Give each of eight neighbours its own bit, then add neighbours three times. */
        fc_lane bit = vreinterpretq_u8_u64(vdupq_n_u64(0x8040201008040201ULL));
        fc_lane sums = vpaddq_u8(vpaddq_u8(vandq_u8(lanes[0], bit), vandq_u8(lanes[1], bit)),
                                 vpaddq_u8(vandq_u8(lanes[2], bit), vandq_u8(lanes[3], bit)));
        return vgetq_lane_u64(vreinterpretq_u64_u8(vpaddq_u8(sums, sums)), 0);
    }

    #else
    #define FC_HAS_VECTORS 0
    #define FC_LANES 64
    typedef uint8_t fc_lane;
    #define fc_lane_load(bytes) (*(bytes))
    #define fc_lane_equal(a, byte) ((a) == (byte) ? 0xFF : 0)
    #define fc_lane_between(a, low, high) ((a) >= (low) && (a) <= (high) ? 0xFF : 0)
    #define fc_lane_or(a, b) ((a) | (b))
    #define fc_lane_and(a, b) ((a) & (b))
    static inline uint64_t fc_lanes_to_bits(const fc_lane *lanes) {
        uint64_t bits = 0;
        for (int i = 0; i < FC_LANES; i++) bits |= (uint64_t)(lanes[i] & 1) << i;
        return bits;
    }
    #endif

    typedef struct { fc_lane lanes[FC_LANES]; } fc_window;

    #define FC_EACH_LANE(expression) \\
        fc_window result; \\
        for (int i = 0; i < FC_LANES; i++) result.lanes[i] = expression; \\
        return result;

    static inline fc_window fc_load_window(const uint8_t *bytes) {
        FC_EACH_LANE(fc_lane_load(bytes + i * sizeof(fc_lane)))
    }
    static inline fc_window fc_equal(fc_window a, uint8_t byte) {
        FC_EACH_LANE(fc_lane_equal(a.lanes[i], byte))
    }
    static inline fc_window fc_between(fc_window a, uint8_t low, uint8_t high) {
        FC_EACH_LANE(fc_lane_between(a.lanes[i], low, high))
    }
    static inline fc_window fc_either(fc_window a, fc_window b) {
        FC_EACH_LANE(fc_lane_or(a.lanes[i], b.lanes[i]))
    }
    static inline fc_window fc_both(fc_window a, fc_window b) {
        FC_EACH_LANE(fc_lane_and(a.lanes[i], b.lanes[i]))
    }
    static inline uint64_t fc_to_bits(fc_window a) { return fc_lanes_to_bits(a.lanes); }

    #ifdef _MSC_VER
    #include <intrin.h>
    static inline int fc_last_set_byte(uint64_t bits) {
        unsigned long place;
        _BitScanReverse64(&place, bits);
        return (int)place;
    }
    #else
    #define fc_last_set_byte(bits) (63 - __builtin_clzll(bits))
    #endif
    """
    ctypedef struct Window "fc_window":
        pass

    const bint HAS_VECTORS "FC_HAS_VECTORS"

    Window load_window "fc_load_window"(const uint8_t* source) noexcept nogil
    Window equal "fc_equal"(Window window, uint8_t byte) noexcept nogil
    # Both ends are included, and the range must leave out at least one byte value.
    Window between "fc_between"(Window window, uint8_t low, uint8_t high) noexcept nogil
    Window either "fc_either"(Window a, Window b) noexcept nogil
    Window both "fc_both"(Window a, Window b) noexcept nogil
    # Bit i says whether the test held for byte i.
    uint64_t to_bits "fc_to_bits"(Window tested) noexcept nogil
    # The place of the highest bit that is set; there must be one.
    int last_set_byte "fc_last_set_byte"(uint64_t bits) noexcept nogil


cdef enum:
    WINDOW = 64
    # A text that is read by windows needs this many readable bytes after its end.
    TEXT_PADDING = 80

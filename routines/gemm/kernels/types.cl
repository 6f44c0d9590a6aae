/* The element types. Before each kernel the host puts routines/core's prelude.cl and
 * activation.cl, then this text, and then output.cl.
 *
 * Every kernel sees a row-major product. A "line" is a row of op(A) or a column of op(B): the k
 * elements that meet in one dot product. Element (line, k) of an operand is at
 *     offset + line * line_stride + k * k_stride
 * and one of the two strides is 1. Indices are 32-bit, which halves Mali's address arithmetic.
 *
 * The kernels compute on 32-bit "words". A word is one float, or two halves, or four bytes that
 * are neighbours along k, and one instruction multiplies two words and adds them to a sum. So a
 * tile takes the same registers and loads in every type, and covers 1, 2 or 4 times as much of k.
 *
 * Build options, where absent means 0:
 *     FORM         one of the four forms below
 *     DOT          the dot product for bytes, an mcl_dot
 *     SIMD         1 where a work-item runs on a vector unit: on CPUs and Midgard
 *     VECTOR       the words in a vector: 4 (the default), 8 or 16
 *     SMALL_GROUPS 1 if the work-groups of a KERNEL are 8 by 8
 *     ALIGN        the bytes to which the operands' runs are aligned, if more than an element's
 *     A_UNSIGNED, B_UNSIGNED   1 for uint8, which is read as int8 with 128 taken off */
#define FLOATS 0     /* float32 */
#define HALVES 1     /* fp16, widened to float and summed in float */
#define HALF_PAIRS 2 /* fp16, summed in two halves: one for even k, one for odd */
#define BYTE_QUADS 3 /* 8-bit integers, summed in 32 bits */

#ifndef FORM
#define FORM FLOATS
#endif
#ifndef VECTOR
#define VECTOR 4
#endif
#ifndef ALIGN
#define ALIGN 1
#endif
#if A_UNSIGNED
#define A_FLIP 0x80808080
#else
#define A_FLIP 0
#endif
#if B_UNSIGNED
#define B_FLIP 0x80808080
#else
#define B_FLIP 0
#endif

#if FORM == HALF_PAIRS && !FP16 /* NVIDIA's compiler has the arithmetic, but not this built-in */
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define as_half2(bits) __builtin_astype(bits, half2)
#define bits_of_pair(pair) __builtin_astype(pair, uint)
#else
#define bits_of_pair as_uint
#endif

/* Mesa gives a Midgard kernel twice the registers if it knows that the work-groups are small. */
#if SMALL_GROUPS
#define KERNEL __attribute__((reqd_work_group_size(8, 8, 1))) kernel void
#else
#define KERNEL kernel void
#endif

/* ELEMENT is what a matrix holds, and RAW is a word as it lies in memory. TOTAL is a finished sum.
 * A kernel is named for its type, as in BLAS, so that a trace tells the types apart. */
/* clang-format off */
#if FORM == FLOATS
#define ELEMENT float
#define RAW     float
#define WORD    float
#define TOTAL   float
#define PER_WORD 1
#define NAMED(name) sgemm_##name
#elif FORM == HALVES
#define ELEMENT ushort
#define RAW     ushort
#define WORD    float
#define TOTAL   float
#define PER_WORD 1
#define NAMED(name) hgemm_##name
#elif FORM == HALF_PAIRS
#define ELEMENT ushort
#define RAW     uint
#define WORD    uint
#define TOTAL   float
#define PER_WORD 2
#define NAMED(name) hgemm_##name
#else
#define ELEMENT uchar
#define RAW     uint
#define WORD    uint
#define TOTAL   uint /* unsigned, since it may wrap around before zero points are taken off */
#define PER_WORD 4
#define NAMED(name) igemm_##name
#endif
/* clang-format on */
typedef ELEMENT element;
typedef RAW raw;
typedef WORD word;
typedef TOTAL total;
typedef JOIN(RAW, VECTOR) rawv;
typedef JOIN(WORD, VECTOR) wordv;
typedef JOIN(TOTAL, VECTOR) totalv;

#define OPERAND_ARGS(x)                                                                            \
    global const element *restrict x, uint x##_offset, uint x##_line_stride, uint x##_k_stride,    \
        uint x##_batch_stride

#define LANES(array) JOIN(LIST, VECTOR)(array, 0)
#define EACH_LANE JOIN(EACH, VECTOR)
#define LANE_NUMBER(s) ((int16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15)).s

INLINE void spread_into(word *to, wordv words) {
    JOIN(SPREAD, VECTOR)(to, words);
}

#if FORM == HALVES
FROM_HALVES(widen1, )
FROM_HALVES(widen4, 4)
FROM_HALVES(widen, VECTOR)
#else
#define widen1(bits) (bits)
#define widen4(bits) (bits)
#define widen(bits) (bits)
#endif

#if FORM == BYTE_QUADS
#define FLIPPED(bits, flip) ((bits) ^ (flip))
#else
#define FLIPPED(bits, flip) (bits)
#endif

/* Vectors at addresses that are not their own. Mesa turns vload4 into four loads, but a load of
 * such a type into one. */
#define LOOSE(type) __attribute__((aligned(MAX(sizeof(element), MIN(ALIGN, sizeof(type))))))
typedef rawv LOOSE(rawv) loose_words;
typedef JOIN(ELEMENT, VECTOR) LOOSE(JOIN(ELEMENT, VECTOR)) loose_elements;

/* One word of a line, of which `count` elements are left. Those that are not there are zeros. */
INLINE raw load_word(global const element *from, uint k_stride, int count, uint flip) {
#if PER_WORD == 1
    return count > 0 ? *from : 0;
#else
    if (ALIGN >= 4 && k_stride == 1 && count >= PER_WORD)
        return *(global const uint *)from ^ flip;
    uint bits = 0;
    UNROLL
    for (int i = 0; i < PER_WORD; i++)
        if (i < count)
            bits |= (uint)(element)(from[i * k_stride] ^ flip) << 32 / PER_WORD * i;
    return bits;
#endif
}

/* The next VECTOR words of a line, of which `count` elements are left. */
INLINE rawv load_along(global const element *from, uint k_stride, bool along_k, int count,
                       uint flip) {
    if (along_k && count >= VECTOR * PER_WORD)
        return FLIPPED(*(global const loose_words *)from, flip);
#define WORD_AT(s)                                                                                 \
    load_word(from + LANE_NUMBER(s) * PER_WORD * k_stride, k_stride,                               \
              count - LANE_NUMBER(s) * PER_WORD, flip)
    return (rawv)(EACH_LANE(WORD_AT));
}

/* One word of each of VECTOR neighbouring lines, of which `count` elements, 1 or more, are left. */
INLINE rawv load_across(global const element *from, uint k_stride, int count, uint flip) {
#define ROW(i)                                                                                     \
    ((i) < count ? *(global const loose_elements *)(from + (i)*k_stride)                           \
                 : (JOIN(ELEMENT, VECTOR))(element)flip)
    const JOIN(ELEMENT, VECTOR) first = *(global const loose_elements *)from;
#if PER_WORD == 1
    return first;
#elif PER_WORD == 2
    return upsample(ROW(1), first);
#else
    return upsample(upsample(ROW(3), ROW(2)), upsample(ROW(1), first)) ^ flip;
#endif
#undef ROW
}

INLINE word multiply_add1(word a, word b, word sum) {
#if FORM == HALF_PAIRS
    return bits_of_pair(as_half2(sum) + as_half2(a) * as_half2(b));
#elif FORM == BYTE_QUADS
    return add_dot(a, b, sum);
#else
    return sum + a * b;
#endif
}

/* The same for each lane. */
INLINE wordv multiply_add(wordv a, wordv b, wordv sums) {
#if PER_WORD == 1
    return sums + a * b;
#elif FORM == HALF_PAIRS && SIMD && FP16 && VECTOR == 4
    return as_uint4(as_half8(sums) + as_half8(a) * as_half8(b));
#elif FORM == BYTE_QUADS && SIMD && DOT == DOT_NONE
#define BYTE(v, i) (JOIN(as_int, VECTOR)((v) << 8 * (3 - (i))) >> 24)
    return sums + JOIN(as_uint, VECTOR)((BYTE(a, 0) * BYTE(b, 0) + BYTE(a, 1) * BYTE(b, 1)) +
                                        (BYTE(a, 2) * BYTE(b, 2) + BYTE(a, 3) * BYTE(b, 3)));
#else
#define LANE(s) multiply_add1(a.s, b.s, sums.s)
    return (wordv)(EACH_LANE(LANE));
#endif
}

#if FORM == HALF_PAIRS
INLINE total total_of1(word sum) {
    return (float)as_half2(sum).x + (float)as_half2(sum).y;
}

INLINE totalv total_of(wordv sums) {
#define TOTAL_OF_LANE(s) total_of1(sums.s)
    return (totalv)(EACH_LANE(TOTAL_OF_LANE));
}
#else
#define total_of1(sum) (sum)
#define total_of(sums) (sums)
#endif

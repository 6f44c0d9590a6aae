/* What the kernels of every routine start with.
 *
 * Build options, where absent means 0: FP16, 1 if the device has cl_khr_fp16; DOT, an mcl_dot. */
#if FP16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#endif

/* The values of mcl_type. */
#define TYPE_F32 0
#define TYPE_F16 1
#define TYPE_I8 2
#define TYPE_U8 3
#define TYPE_I32 4

/* Every loop of fixed length asks to be unrolled, and every helper to be inlined: only then do
 * Arm's older compilers keep the arrays in registers. */
#define UNROLL _Pragma("unroll")
#define ROLLED _Pragma("unroll 1")
#define INLINE static inline __attribute__((always_inline))
#define JOIN_(a, b) a##b
#define JOIN(a, b) JOIN_(a, b)
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define DIV_UP(a, b) (((a) + (b)-1) / (b))

/* Mesa 25.0 moves a private array to memory if its first element is named by a plain 0, which
 * passing the array to a helper does too. A 0 that it learns only by inlining does no harm. */
INLINE int first_index(void) {
    return 0;
}
#define FIRST first_index()
#define ELEMENTS(array) (&(array)[FIRST])

/* A vector from an array, and back. Unrolled loops can index the array. */
#define LIST4(a, i) (a)[FIRST + (i)], (a)[(i) + 1], (a)[(i) + 2], (a)[(i) + 3]
#define LIST8(a, i) LIST4(a, i), LIST4(a, (i) + 4)
#define LIST16(a, i) LIST8(a, i), LIST8(a, (i) + 8)
#define SPREAD4(a, v) ((a)[FIRST] = (v).s0, (a)[1] = (v).s1, (a)[2] = (v).s2, (a)[3] = (v).s3)
#define SPREAD8(a, v) (SPREAD4(a, (v).lo), SPREAD4((a) + 4, (v).hi))
#define SPREAD16(a, v) (SPREAD8(a, (v).lo), SPREAD8((a) + 8, (v).hi))

/* A list of f(s0), f(s1) and so on. */
#define EACH4(f) f(s0), f(s1), f(s2), f(s3)
#define EACH8(f) EACH4(f), f(s4), f(s5), f(s6), f(s7)
#define EACH16(f) EACH8(f), f(s8), f(s9), f(sa), f(sb), f(sc), f(sd), f(se), f(sf)

/* These define a function that turns the bits of `n` halves into floats, and one that rounds `n`
 * floats to the bits of halves. For a single one, leave `n` empty. */
#if FP16
#define FROM_HALVES(name, n)                                                                       \
    INLINE JOIN(float, n) name(JOIN(ushort, n) bits) {                                             \
        return JOIN(convert_float, n)(JOIN(as_half, n)(bits));                                     \
    }
#define TO_HALVES(name, n)                                                                         \
    INLINE JOIN(ushort, n) name(JOIN(float, n) values) {                                           \
        return JOIN(as_ushort, n)(JOIN(convert_half, n)(values));                                  \
    }
#else
#define FROM_HALVES(name, n)                                                                       \
    INLINE JOIN(float, n) name(JOIN(ushort, n) bits) {                                             \
        return JOIN(vload_half, n)(0, (const half *)&bits);                                        \
    }
#define TO_HALVES(name, n)                                                                         \
    INLINE JOIN(ushort, n) name(JOIN(float, n) values) {                                           \
        JOIN(ushort, n) bits;                                                                      \
        JOIN(JOIN(vstore_half, n), _rte)(values, 0, (half *)&bits);                                \
        return bits;                                                                               \
    }
#endif

/* The values of mcl_dot. */
#define DOT_NONE 0
#define DOT_KHRONOS 1
#define DOT_ARM 2
#define DOT_ARM_ACCUMULATE 3

#if DOT == DOT_ARM
#pragma OPENCL EXTENSION cl_arm_integer_dot_product_int8 : enable
#elif DOT == DOT_ARM_ACCUMULATE
#pragma OPENCL EXTENSION cl_arm_integer_dot_product_accumulate_int8 : enable
#endif

/* Multiplies the four signed bytes of `a` by those of `b`, and adds the products to `sum`. */
INLINE uint add_dot(uint a, uint b, uint sum) {
#if DOT == DOT_KHRONOS
    return sum + dot_4x8packed_ss_int(a, b);
#elif DOT == DOT_ARM
    return sum + arm_dot(as_char4(a), as_char4(b));
#elif DOT == DOT_ARM_ACCUMULATE
    return arm_dot_acc(as_char4(a), as_char4(b), as_int(sum));
#else /* NVIDIA's compiler makes one instruction of this */
    const char4 x = as_char4(a), y = as_char4(b);
    return sum + (x.x * y.x + x.y * y.y + x.z * y.z + x.w * y.w);
#endif
}

/* How the kernels of conv and net read, activate and write runs of a tensor's elements. They
 * compute in float whatever the tensor holds. This text follows prelude.cl and activation.cl.
 *
 * Build options, where absent means 0:
 *     TYPE            TYPE_F32 or TYPE_F16
 *     ALIGNED         1 if every run starts at a multiple of RUN elements
 *     NATIVE_CURVES   1 where native_exp and native_recip are accurate, as on discrete GPUs */
#ifndef ALIGNED
#define ALIGNED 0
#endif
#if TYPE == TYPE_F16
#define ELEMENT ushort
FROM_HALVES(widen1, )
FROM_HALVES(widen, RUN)
TO_HALVES(narrow1, )
TO_HALVES(narrow, RUN)
#else
#define ELEMENT float
#define widen1(value) (value)
#define widen(values) (values)
#define narrow1(value) (value)
#define narrow(values) (values)
#endif
typedef ELEMENT element;
typedef OF_RUN(ELEMENT) elements;

/* A run as it lies in a tensor. Mesa makes four loads of vload4, but mostly one of this. */
#define PLACED(count) __attribute__((aligned(sizeof(element) * (ALIGNED ? (count) : 1))))
typedef elements PLACED(RUN) placed_run;

/* Reads a run, or the `room` elements that are left and then zeros. */
INLINE floats read_run(global const element *from, int room) {
    if (room >= RUN)
        return widen(*(global const placed_run *)from);
#if RUN == 4
    return widen(((elements)(from[0], room > 1 ? from[1] : (element)0,
                             room > 2 ? from[2] : (element)0, (element)0)));
#else /* long runs are for CPUs, where a loop compiles much faster than unrolled code */
    elements some = 0;
    ROLLED
    for (int i = 0; i < room; i++)
        ((element *)&some)[i] = from[i];
    return widen(some);
#endif
}

INLINE void write_run(global element *to, int room, floats values) {
    const elements run = narrow(values);
    if (room >= RUN) {
        *(global placed_run *)to = run;
    } else {
#if RUN == 4
        to[0] = run.x;
        if (room > 1)
            to[1] = run.y;
        if (room > 2)
            to[2] = run.z;
#else
        const elements some = run;
        ROLLED
        for (int i = 0; i < room; i++)
            to[i] = ((const element *)&some)[i];
#endif
    }
}

/* Whether a half can hold every one of the values. A NaN does not count as held. */
INLINE bool fit_halves(floats values) {
    return all(fabs(values) < 65520.0f);
}

/* The values of mcl_curve_kind. The activation is an argument and not a build option, so that a
 * network needs few programs. Every work-item takes the same branch, which costs next to nothing.
 */
#define CURVE_CLAMP 0
#define CURVE_LEAKY 1
#define CURVE_RAMP 2
#define CURVE_LOGISTIC 3
#define CURVE_NORMAL 4

#if NATIVE_CURVES
#define logistic(x) native_recip(1 + native_exp(-(x)))
#endif

/* Activates `count` runs. `numbers` are those of mcl_curve. */
INLINE void activate(floats *x, uint count, uint curve, float4 numbers) {
#define EACH_RUN(value)                                                                            \
    UNROLL                                                                                         \
    for (uint i = 0; i < count; i++)                                                               \
    x[i] = (value)
    if (curve == CURVE_CLAMP) {
        EACH_RUN(hold_between(x[i], numbers.x, numbers.y));
    } else if (curve == CURVE_LEAKY) {
        EACH_RUN(x[i] < 0 ? numbers.x * x[i] : x[i]);
    } else if (curve == CURVE_RAMP) {
        EACH_RUN((numbers.z != 0 ? x[i] : 1) * hold_between(numbers.x * x[i] + numbers.y, 0, 1));
    } else if (curve == CURVE_LOGISTIC) {
        EACH_RUN((numbers.z != 0 ? x[i] : numbers.x) * logistic(numbers.x * x[i]) + numbers.y);
    } else {
        EACH_RUN(x[i] * normal_below(x[i]));
    }
}

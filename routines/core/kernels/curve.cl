/* An activation that is an argument and not a build option, so that a network needs few programs.
 * Every work-item takes the same branch, which costs next to nothing. This follows activation.cl.
 *
 * Build option: NATIVE_CURVES, 1 where native_exp and native_recip are accurate. */

/* The values of mcl_curve_kind. */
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
#define SET_EACH(value)                                                                            \
    UNROLL                                                                                         \
    for (uint i = 0; i < count; i++)                                                               \
    x[i] = (value)
    if (curve == CURVE_CLAMP) {
        SET_EACH(hold_between(x[i], numbers.x, numbers.y));
    } else if (curve == CURVE_LEAKY) {
        SET_EACH(x[i] < 0 ? numbers.x * x[i] : x[i]);
    } else if (curve == CURVE_RAMP) {
        SET_EACH((numbers.z != 0 ? x[i] : 1) * hold_between(numbers.x * x[i] + numbers.y, 0, 1));
    } else if (curve == CURVE_LOGISTIC) {
        SET_EACH((numbers.z != 0 ? x[i] : numbers.x) * logistic(numbers.x * x[i]) + numbers.y);
    } else {
        SET_EACH(x[i] * normal_below(x[i]));
    }
}

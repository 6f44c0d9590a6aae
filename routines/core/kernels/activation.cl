/* The curves that activations are made of. This text follows prelude.cl.
 *
 * Build option: RUN, the values that go through a curve together: 4 (the default), 8 or 16. */
#ifndef RUN
#define RUN 4
#endif
#define OF_RUN(name) JOIN(name, RUN)
typedef OF_RUN(float) floats;

/* Unlike clamp(), this keeps a NaN. */
INLINE floats hold_between(floats x, float low, float high) {
    return x < low ? low : x > high ? high : x;
}

/* e to the power of x, for an x of at most 0, within 3e-7 of itself. The built-in exp needs more
 * registers than a Mali has left here, and native_exp can be far less accurate. */
INLINE floats exp_of_negative(floats x) {
    const floats rounded = x * M_LOG2E_F + 0x1.8p23f, twos = rounded - 0x1.8p23f;
    const floats r = (x - twos * 0.693359375f) + twos * 2.12194440e-4f; /* log(2), in two parts */
    const floats series =
        1 + r * (1 + r * (0.5f +
                          r * (1.0f / 6 + r * (1.0f / 24 + r * (1.0f / 120 + r * (1.0f / 720))))));
    const floats scale = OF_RUN(as_float)((OF_RUN(as_uint)(rounded) + 127) << 23);
    return x < -87 ? 0 : series * scale;
}

/* 1 / (1 + exp(-x)). SiLU is x times this. */
INLINE floats logistic(floats x) {
    const floats small = exp_of_negative(-fabs(x));
    return (x < 0 ? small : 1) / (1 + small);
}

/* The normal distribution up to x, within 1e-7, by Abramowitz and Stegun's formula 26.2.17. GELU is
 * x times this. */
INLINE floats normal_below(floats x) {
    const floats t = 1 / (1 + 0.2316419f * fabs(x));
    const floats tail =
        exp_of_negative(-0.5f * x * x) * t *
        (0.127414796f +
         t * (-0.142248368f + t * (0.710706871f + t * (-0.726576014f + t * 0.530702714f))));
    return x < 0 ? tail : 1 - tail;
}

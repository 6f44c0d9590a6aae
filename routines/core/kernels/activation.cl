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

/* The normal distribution up to x, within 3e-7. GELU is x times this. Abramowitz and Stegun's
 * formula 26.2.19 gives the tail as (1 + q)^-16 / 2, with no exponential, which spares a Mali's
 * registers. The 1 is left out of the squarings, where it would round the digits of q away. */
INLINE floats normal_below(floats x) {
    const floats a = fabs(x);
    floats q = 0.0032776263f + a * (0.0000380036f + a * (0.0000488906f + a * 0.0000053830f));
    q = a * (0.0498673470f + a * (0.0211410061f + a * q));
    q *= 2 + q, q *= 2 + q, q *= 2 + q, q *= 2 + q;
    const floats tail = 0.5f / (1 + q);
    return x < 0 ? tail : 1 - tail;
}

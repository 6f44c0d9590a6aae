/* An activation, in the form that `activate` of kernels/curve.cl takes. */
#ifndef MALICL_CURVE_H
#define MALICL_CURVE_H

#include <malicl/malicl.h>

MCL_BEGIN_DECLS

/* With the numbers a, b and c, a value x becomes: */
typedef enum mcl_curve_kind {
    MCL_CURVE_CLAMP,    /* x, held between a and b */
    MCL_CURVE_LEAKY,    /* x, or a x where that is negative */
    MCL_CURVE_RAMP,     /* a x + b, held between 0 and 1, and times x if c is set */
    MCL_CURVE_LOGISTIC, /* b + a / (1 + exp(-a x)), with x for the first a if c is set */
    MCL_CURVE_NORMAL    /* GELU of x */
} mcl_curve_kind;

typedef struct mcl_curve {
    mcl_curve_kind kind;
    cl_float4 numbers;
} mcl_curve;

/* `a` and `b` are a clamp's bounds, or a slope and an intercept. PReLU's slopes are not a curve's
 * business, so it gives the identity. */
mcl_curve mcl_curve_of(mcl_activation activation, float a, float b);

MCL_END_DECLS

#endif

#include <malicl/curve.h>

#include <math.h>

mcl_curve mcl_curve_of(mcl_activation activation, float a, float b) {
    switch (activation) {
    case MCL_RELU:
        return (mcl_curve){MCL_CURVE_CLAMP, {{0, INFINITY}}};
    case MCL_CLAMP:
        return (mcl_curve){MCL_CURVE_CLAMP, {{a, b}}};
    case MCL_LEAKY_RELU:
        return (mcl_curve){MCL_CURVE_LEAKY, {{a}}};
    case MCL_HARD_SIGMOID:
        return (mcl_curve){MCL_CURVE_RAMP, {{a, b}}};
    case MCL_HARD_SWISH:
        return (mcl_curve){MCL_CURVE_RAMP, {{1.0F / 6, 0.5F, 1}}};
    case MCL_SIGMOID:
        return (mcl_curve){MCL_CURVE_LOGISTIC, {{1}}};
    case MCL_SILU:
        return (mcl_curve){MCL_CURVE_LOGISTIC, {{1, 0, 1}}};
    case MCL_TANH:
        return (mcl_curve){MCL_CURVE_LOGISTIC, {{2, -1}}};
    case MCL_GELU:
        return (mcl_curve){.kind = MCL_CURVE_NORMAL};
    default:
        return (mcl_curve){MCL_CURVE_CLAMP, {{-INFINITY, INFINITY}}};
    }
}

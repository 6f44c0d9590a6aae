/* A made-up layer of real numbers, and what rounding it to a narrow type costs. Each number is a
 * function of its index, so the host needs no copy of the layer to work out the true result. */
#include "job.h"

#include <malicl/half.h>

#include <math.h>

enum {
    ERROR_SAMPLES = 1000
};

/* A number from -1 up to 1. */
static double noise(part which, size_t index) {
    uint64_t state = ((uint64_t)index * 4 + which + 1) * UINT64_C(0x9e3779b97f4a7c15);
    state ^= state >> 31;
    return sample_random_float(&state);
}

/* The largest weight of a column. As in a trained network, the columns differ in size, and the
 * outputs come out about as large as the inputs. */
static double column_range(const mcl_gemm_args *layer, size_t column) {
    return (2 + noise(PART_SCALES, column)) / sqrt(fmax((double)layer->k, 1));
}

static double real_value(const mcl_gemm_args *layer, part which, size_t index) {
    return noise(which, index) * (which == PART_W ? column_range(layer, index % layer->n) : 1);
}

/* An integer stands for itself times a scale. Each column of W has a scale of its own, so that a
 * column of small weights still uses all 8 bits. The bias has the scale of the sums. */
static void quantize(const mcl_gemm_args *layer, part which, void *values, size_t i) {
    const double w_scale = which == PART_X ? 1 : column_range(layer, i % layer->n) / 127;
    const double real = real_value(layer, which, i);
    if (which == PART_X)
        ((cl_char *)values)[i] = (cl_char)lround(real / EXAMPLE_X_SCALE);
    else if (which == PART_W)
        ((cl_char *)values)[i] = (cl_char)lround(real / w_scale);
    else if (which == PART_BIAS)
        ((cl_int *)values)[i] = (cl_int)lround(real / (EXAMPLE_X_SCALE * w_scale));
    else
        ((float *)values)[i] = (float)w_scale;
}

void example_fill(const mcl_gemm_args *layer, part which, void *values, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (layer->a.type == MCL_I8)
            quantize(layer, which, values, i);
        else if (layer->a.type == MCL_F16)
            ((cl_half *)values)[i] = cl_half_from_double(real_value(layer, which, i), CL_HALF_RTE);
        else
            ((float *)values)[i] = (float)real_value(layer, which, i);
    }
}

static double activate(const mcl_gemm_args *layer, double x) {
    switch (layer->activation) {
    case MCL_RELU:
        return fmax(x, 0);
    case MCL_CLAMP:
        return fmin(fmax(x, layer->clamp_min), layer->clamp_max);
    case MCL_GELU:
        return x * (1 + erf(x / sqrt(2))) / 2;
    case MCL_SILU:
        return x / (1 + exp(-x));
    default:
        return x;
    }
}

double example_error(const mcl_gemm_args *layer, const void *y) {
    const size_t n = layer->n, k = layer->k, count = layer->batch * layer->m * n;
    double errors = 0, squares = 0;
    uint64_t seed = 1;
    for (size_t i = 0; i < mcl_size_min(count, ERROR_SAMPLES); i++) {
        const size_t at = count <= ERROR_SAMPLES ? i : sample_random(&seed) % count;
        double sum = real_value(layer, PART_BIAS, at % n);
        for (size_t step = 0; step < k; step++)
            sum += real_value(layer, PART_X, at / n * k + step) *
                   real_value(layer, PART_W, step * n + at % n);
        const double exact = activate(layer, sum);
        const double found = layer->c.type == MCL_F16 ? mcl_half_to_float(((const cl_half *)y)[at])
                                                      : ((const float *)y)[at];
        errors += (found - exact) * (found - exact);
        squares += exact * exact;
    }
    return sqrt(squares > 0 ? errors / squares : errors);
}

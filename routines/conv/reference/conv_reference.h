/* A convolution of random numbers, and the check of its result against float64. */
#ifndef MALICL_CONV_REFERENCE_H
#define MALICL_CONV_REFERENCE_H

#include <malicl/conv.h>

typedef struct conv_problem {
    /* The caller fills in the shapes and the options, and leaves the arrays and buffers NULL. */
    mcl_conv_weights_desc weights;
    mcl_conv_args args;
    bool has_bias, has_residual, residual_in_place;

    mcl_conv_choice choice;
    float *input, *old_output, *residual; /* what the buffers held; NaN lies between the pixels */
} conv_problem;

/* Makes the weights, which `plan` owns, and the buffers, which `rt` owns. */
cl_int conv_problem_fill(mcl_runtime *rt, mcl_conv_plan *plan, uint64_t seed,
                         conv_problem *problem);

/* Waits for the queue, and checks up to `most` elements of the output, among them the first and the
 * last. What lies between the pixels must be as it was. Fails with MCL_ERROR_WRONG_RESULT. */
cl_int conv_problem_check(mcl_runtime *rt, const conv_problem *problem, size_t most);

#endif

/* The element types and the activations that the routines share. */
#ifndef MALICL_ELEMENT_H
#define MALICL_ELEMENT_H

#include "base.h"

MCL_BEGIN_DECLS

/* The type of the elements of a matrix or a tensor. Each routine says which ones it takes. */
typedef enum mcl_type {
    MCL_F32, /* float */
    MCL_F16, /* cl_half; <malicl/half.h> converts to and from float on the host */
    MCL_I8,  /* int8_t */
    MCL_U8,  /* uint8_t */
    MCL_I32  /* int32_t */
} mcl_type;

/* Returns "f32", "f16", "i8", "u8" or "i32", or NULL for a value past the last. */
const char *mcl_type_name(mcl_type type);

/* Returns the bytes in one element, or 0 for a value past the last. */
size_t mcl_type_size(mcl_type type);

/* A function that is applied to each result x as it is stored. Each routine says which ones it
 * takes, and has the fields for their numbers. */
typedef enum mcl_activation {
    MCL_IDENTITY,     /* x */
    MCL_RELU,         /* max(x, 0) */
    MCL_CLAMP,        /* x, held between clamp_min and clamp_max; ReLU6 is 0 and 6 */
    MCL_GELU,         /* x * (1 + erf(x / sqrt(2))) / 2 */
    MCL_SILU,         /* x / (1 + exp(-x)) */
    MCL_SIGMOID,      /* 1 / (1 + exp(-x)) */
    MCL_TANH,         /* tanh(x) */
    MCL_LEAKY_RELU,   /* x, or slope * x where x is negative */
    MCL_PRELU,        /* the same, with a slope for each channel */
    MCL_HARD_SIGMOID, /* slope * x + intercept, held between 0 and 1 */
    MCL_HARD_SWISH    /* x times x / 6 + 1 / 2, which is held between 0 and 1 */
} mcl_activation;

/* Returns "identity", "relu", "hard_swish" and so on, or NULL for a value past the last. */
const char *mcl_activation_name(mcl_activation activation);

MCL_END_DECLS

#endif

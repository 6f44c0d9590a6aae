/* The checks that MALICL_CHECK=1 turns on. */
#ifndef MALICL_ARG_CHECK_H
#define MALICL_ARG_CHECK_H

#include "internal.h"

/* A scalar argument remembers what made it, in the last byte of its value. */
typedef enum mcl_scalar_class {
    MCL_SCALAR_UNKNOWN,
    MCL_SCALAR_INTEGER,
    MCL_SCALAR_FLOAT
} mcl_scalar_class;

#define MCL_CLASS_BYTE (sizeof((mcl_arg *)NULL)->value.scalar - 1)

/* These leave a message that names neither the kernel nor, for the first, the argument. */
cl_int mcl_arg_check(cl_kernel kernel, cl_uint index, const mcl_arg *arg);
cl_int mcl_arg_count_check(cl_kernel kernel, size_t arg_count);

/* " (float gain)" for a message, or "" if the driver does not tell. */
typedef struct mcl_parameter_label {
    char text[272];
} mcl_parameter_label;
mcl_parameter_label mcl_parameter_label_of(cl_kernel kernel, cl_uint index);

#endif

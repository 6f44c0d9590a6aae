/* The values in a kernel test: their types, seeded random data, and errors in ULPs. */
#ifndef MALICL_TEST_VALUES_H
#define MALICL_TEST_VALUES_H

#include <malicl/base.h>

MCL_BEGIN_DECLS

/* OpenCL C's scalar types. Count a vector as so many scalars. */
typedef enum mcl_test_type {
    MCL_TEST_INT,
    MCL_TEST_UINT,
    MCL_TEST_CHAR,
    MCL_TEST_UCHAR,
    MCL_TEST_SHORT,
    MCL_TEST_USHORT,
    MCL_TEST_LONG,
    MCL_TEST_ULONG,
    MCL_TEST_FLOAT,
    MCL_TEST_DOUBLE
} mcl_test_type;

/* Bytes in one value, or 0 for an unknown type. */
size_t mcl_test_type_size(mcl_test_type type);

/* The next 64 random bits: the same sequence on every machine, from any starting `*state`. */
uint64_t mcl_test_random(uint64_t *state);

/* Fills `values` evenly from `low` to `high`, both included. If both are 0, integers take their
 * type's whole range, and floats -1 to 1. Bounds that the type cannot hold are CL_INVALID_VALUE. */
cl_int mcl_test_random_fill(uint64_t *state, mcl_test_type type, double low, double high,
                            void *values, size_t count);

/* The distance from `exact`, in units of the last place that the type has at `exact`. A correctly
 * rounded value is within 0.5. Two NaNs are 0 apart; a NaN and a number, infinitely far. */
double mcl_test_ulps_float(float actual, double exact);
double mcl_test_ulps_double(double actual, double exact);

MCL_END_DECLS

#endif

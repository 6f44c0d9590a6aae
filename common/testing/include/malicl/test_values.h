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
    MCL_TEST_DOUBLE,
    MCL_TEST_HALF /* held as cl_half, which <malicl/half.h> converts; it does not need fp16 */
} mcl_test_type;

/* Returns the number of bytes in one value, or 0 for an unknown type. */
size_t mcl_test_type_size(mcl_test_type type);

/* Returns the next 64 random bits. Any number can start `*state`, and it gives the same sequence on
 * every machine. */
uint64_t mcl_test_random(uint64_t *state);

/* Fills `values` with random numbers, spread evenly from `low` to `high` inclusive. If both are 0,
 * integers cover their type's whole range, and floats cover -1 to 1. If the type cannot hold a
 * bound, the call returns CL_INVALID_VALUE. */
cl_int mcl_test_random_fill(uint64_t *state, mcl_test_type type, double low, double high,
                            void *values, size_t count);

/* These return the distance from `exact` in ULPs, where one ULP is the spacing of the type's values
 * at `exact`. A correctly rounded value is within 0.5. Two NaNs are 0 apart, and a NaN is
 * infinitely far from any number. */
double mcl_test_ulps_half(cl_half actual, double exact);
double mcl_test_ulps_float(float actual, double exact);
double mcl_test_ulps_double(double actual, double exact);

MCL_END_DECLS

#endif

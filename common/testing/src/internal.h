#ifndef MALICL_TESTING_INTERNAL_H
#define MALICL_TESTING_INTERNAL_H

#include <malicl/testing.h>

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct mcl_test_args {
    mcl_arg items[MCL_TEST_MAX_ARGS];
    size_t count;
} mcl_test_args;

cl_int mcl_test_args_append(mcl_test_args *list, const mcl_arg *args, size_t count);

bool mcl_test_type_is_float(mcl_test_type type);

/* One value of an array. A ulong past INT64_MAX comes out negative. */
int64_t mcl_test_load_int(mcl_test_type type, const void *values, size_t index);
double mcl_test_load_float(mcl_test_type type, const void *values, size_t index);

/* Whether one value of the results still holds the poison. */
bool mcl_test_is_poison(mcl_test_type type, const void *results, size_t index);

typedef struct mcl_test_results {
    void *host; /* receives them */
    size_t size;
    mcl_test_type type;
    size_t arg; /* their place among the arguments */
    bool zeroed;
} mcl_test_results;

/* Runs a kernel over guarded results, which join `args`. What it makes is left in `rt`. */
cl_int mcl_test_launch_guarded(mcl_runtime *rt, cl_kernel kernel, const mcl_launch_desc *launch,
                               const mcl_test_results *results, const mcl_test_args *args);

static inline const char *mcl_test_case_name(const mcl_test_case *test) {
    return test->name ? test->name : test->kernel ? test->kernel : "?";
}

#endif

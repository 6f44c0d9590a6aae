/* Tests for your own kernels: a table of cases, or one call at a time.
 * A kernel writes to a results buffer, which is poisoned first and has a guard zone at each end.
 * A wrong value or a damaged guard is MCL_ERROR_WRONG_RESULT, with a message that says where. */
#ifndef MALICL_TESTING_H
#define MALICL_TESTING_H

#include "test_values.h"

#include <malicl/malicl.h>

MCL_BEGIN_DECLS

/* These build a kernel, run it with the results buffer as argument 0 and `args` after it, wait, and
 * copy `size` bytes of results out. They leave nothing behind in `rt`.
 * The first two run one work-item. */
cl_int mcl_test_run_single(mcl_runtime *rt, const mcl_kernel_desc *kernel, void *results,
                           size_t size);
cl_int mcl_test_run_args(mcl_runtime *rt, const mcl_kernel_desc *kernel, void *results, size_t size,
                         const mcl_arg *args, size_t arg_count);
cl_int mcl_test_run_range(mcl_runtime *rt, const mcl_kernel_desc *kernel,
                          const mcl_launch_desc *launch, void *results, size_t size,
                          const mcl_arg *args, size_t arg_count);

#define MCL_TEST_MAX_INPUTS 8
#define MCL_TEST_MAX_ARGS 64 /* of every kind together */

/* A buffer for the kernel to read. */
typedef struct mcl_test_input {
    size_t count; /* the first input with a count of 0 ends the list */
    mcl_test_type type;
    double low, high; /* of its random values, as for mcl_test_random_fill, or else... */
    const void *data; /* ...values of your own */
    void *reserved[2];
} mcl_test_input;

/* What a case needs of the device. Without it, the case is skipped. */
typedef struct mcl_test_needs {
    cl_uint version;       /* of OpenCL: MCL_VERSION(2, 0, 0) */
    const char *extension; /* one whole name */
    bool images, fp16, fp64;
    bool device_enqueue; /* also makes the default on-device queue, and sets -cl-std */
    void *reserved[4];
} mcl_test_needs;

typedef struct mcl_test_case mcl_test_case;

/* A case in progress, as its functions see it. Everything in it ends with the case. */
typedef struct mcl_test_state {
    const mcl_test_case *test;
    mcl_runtime *rt;                         /* for objects of your own */
    const void *inputs[MCL_TEST_MAX_INPUTS]; /* the host's copies */
    const void *results;                     /* NULL until the kernel has run */
    size_t count;                            /* of results */
    uint64_t random;                         /* for mcl_test_random */
    struct mcl_test_args *args;              /* private */
    void *reserved[4];
} mcl_test_state;

typedef cl_int (*mcl_test_fn)(mcl_test_state *state);

struct mcl_test_case {
    const char *name;         /* default: the kernel's */
    const char *source;       /* OpenCL C text, or else... */
    const char *const *lines; /* ...its lines, which need no newlines */
    size_t line_count;        /* default: up to a NULL */
    const char *kernel;
    const char *options; /* for the compiler */
    mcl_test_needs needs;

    size_t global[3]; /* default: one work-item */
    size_t local[3], offset[3];
    bool guards_tail; /* as in mcl_launch_desc */

    /* The kernel's arguments are the results, the inputs, `args`, and any that `prepare` adds. */
    bool zeroed;        /* results start as zeros, not poison: for a kernel that accumulates */
    mcl_test_type type; /* of the results */
    size_t count;       /* of results; default: one for each work-item */
    size_t results_arg; /* the results' place, for a kernel that does not take them first */
    mcl_test_input inputs[MCL_TEST_MAX_INPUTS];
    const mcl_arg *args; /* `.args = MCL_ARGS(...)` sets the count too */
    size_t arg_count;
    mcl_test_fn prepare; /* optional; MCL_ERROR_UNSUPPORTED skips the case */

    const void *expected; /* all the results, and/or... */
    mcl_test_fn check;    /* ...a function that calls mcl_test_expect_int and its like */
    double ulps;          /* the error allowed in a float; default: only that of rounding */
    uint64_t seed;        /* of the random values */
    const void *user;     /* for your functions */
    void *reserved[8];
};

/* For `prepare`: adds an argument, such as an image or a queue made through `state->rt`. */
cl_int mcl_test_add_arg(mcl_test_state *state, mcl_arg arg);

/* For `check`: each fails with the index, the expected value and the actual one. */
cl_int mcl_test_expect_int(const mcl_test_state *state, size_t index, int64_t expected);
cl_int mcl_test_expect_float(const mcl_test_state *state, size_t index, double expected);
cl_int mcl_test_expect_unwritten(const mcl_test_state *state, size_t index);
cl_int mcl_test_expect_all(const mcl_test_state *state, const void *expected);

/* Runs one case, for use within any test framework. MCL_ERROR_UNSUPPORTED means skipped. */
cl_int mcl_test_case_run(mcl_runtime *rt, const mcl_test_case *test);

/* A whole test program, which prints a line for each case:
 *     PROGRAM [--list] [--device SPEC] [--seed N] [NAME-OR-PATTERN]...
 * Returns the exit status: 0 success, 1 a failure, 2 bad usage, 77 every case skipped. */
int mcl_test_main(int argc, char **argv, const mcl_test_case *cases, size_t count);

MCL_END_DECLS

#endif

/* Tests for your own kernels, as a table of cases or one call at a time.
 *
 * The kernel writes to a results buffer. The harness first fills that buffer with a poison value,
 * so that it can tell what was never written, and puts a guard zone at each end. If a value is
 * wrong or a guard is damaged, the call returns MCL_ERROR_WRONG_RESULT, and the message says
 * where. */
#ifndef MALICL_TESTING_H
#define MALICL_TESTING_H

#include "test_values.h"

#include <malicl/malicl.h>

MCL_BEGIN_DECLS

/* Each of these builds a kernel and runs it, with the results buffer as argument 0 and `args` after
 * that. It then waits, and copies `size` bytes of results out. The first two run one work-item.
 * None leaves any object behind in `rt`. */
cl_int mcl_test_run_single(mcl_runtime *rt, const mcl_kernel_desc *kernel, void *results,
                           size_t size);
cl_int mcl_test_run_args(mcl_runtime *rt, const mcl_kernel_desc *kernel, void *results, size_t size,
                         const mcl_arg *args, size_t arg_count);
cl_int mcl_test_run_range(mcl_runtime *rt, const mcl_kernel_desc *kernel,
                          const mcl_launch_desc *launch, void *results, size_t size,
                          const mcl_arg *args, size_t arg_count);

#define MCL_TEST_MAX_INPUTS 8 /* of one case */
#define MCL_TEST_MAX_ARGS 64  /* the limit for arguments of all kinds together */

/* A buffer for the kernel to read. */
typedef struct mcl_test_input {
    size_t count; /* the first input with a count of 0 ends the list */
    mcl_test_type type;
    double low, high; /* the range of its random values, as for mcl_test_random_fill */
    const void *data; /* optional: values of your own, instead of random ones */
} mcl_test_input;

/* What a case needs of the device. If the device lacks any of it, the case is skipped. */
typedef struct mcl_test_needs {
    cl_uint version;       /* the least OpenCL version, such as MCL_VERSION(2, 0, 0) */
    const char *extension; /* one whole name */
    bool images, fp16, fp64;
    bool device_enqueue; /* also makes the default on-device queue, and sets -cl-std */
} mcl_test_needs;

typedef struct mcl_test_case mcl_test_case; /* one row of a table of tests */

/* A running case, as your functions see it. Everything in it is released when the case ends. */
typedef struct mcl_test_state {
    const mcl_test_case *test;
    mcl_runtime *rt;                         /* for objects of your own */
    const void *inputs[MCL_TEST_MAX_INPUTS]; /* the host's copies */
    const void *results;                     /* NULL until the kernel has run */
    size_t count;                            /* of results */
    uint64_t random;                         /* for mcl_test_random */
    struct mcl_test_args *args;              /* private */
} mcl_test_state;

/* A case's `prepare` or `check`. To fail the case, return MCL_FAIL(...). */
typedef cl_int (*mcl_test_fn)(mcl_test_state *state);

/* A kernel, its inputs and what it should give. */
struct mcl_test_case {
    const char *name;         /* default: the kernel's */
    const char *source;       /* the OpenCL C text; give either this or `lines` */
    const char *const *lines; /* the text as lines, which need no newlines */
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

    const void *expected; /* all the expected results; give this, `check` or both */
    mcl_test_fn check;    /* a function that calls mcl_test_expect_int and its like */
    double ulps;          /* the error allowed in a float; the default is 0.5, for rounding */
    uint64_t seed;        /* of the random values */
    const void *user;     /* for your functions */

    /* The absolute error allowed in a result of any type. A float passes if it is within either
     * this or `ulps`. Use it where results near zero come from larger numbers that cancel. */
    double tolerance;
};

/* Adds an argument, such as an image or a queue made through `state->rt`. Call this from
 * `prepare`. */
cl_int mcl_test_add_arg(mcl_test_state *state, mcl_arg arg);

/* Call these from `check`. They obey the case's `ulps` and `tolerance`. If a result is wrong, the
 * message gives its index, the expected value and the actual one. */
cl_int mcl_test_expect_int(const mcl_test_state *state, size_t index, int64_t expected);
cl_int mcl_test_expect_float(const mcl_test_state *state, size_t index, double expected);
cl_int mcl_test_expect_unwritten(const mcl_test_state *state, size_t index);
cl_int mcl_test_expect_all(const mcl_test_state *state, const void *expected);

/* Compares a result of any type with a real number, within a tolerance of its own. With this, you
 * can check that a pixel is within one level of an unrounded reference. */
cl_int mcl_test_expect_near(const mcl_test_state *state, size_t index, double expected,
                            double tolerance);

/* Runs one case, which lets you use any test framework. MCL_ERROR_UNSUPPORTED means that the case
 * was skipped. */
cl_int mcl_test_case_run(mcl_runtime *rt, const mcl_test_case *test);

/* Runs a whole test program, and prints a line for each case. Its command line is
 *     PROGRAM [--list] [--device SPEC] [--seed N] [NAME-OR-PATTERN]...
 * It returns the exit status: 0 for success, 1 for a failure, 2 for bad usage, or 77 if every case
 * was skipped. */
int mcl_test_main(int argc, char **argv, const mcl_test_case *cases, size_t count);

MCL_END_DECLS

#endif

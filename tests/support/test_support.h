/* What the C tests share, over cmocka. */
#ifndef TEST_SUPPORT_H
#define TEST_SUPPORT_H

#include <malicl/malicl.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

MCL_BEGIN_DECLS
#include <cmocka.h>

/* cmocka does not declare that a failure never returns, which static analysis needs to know. */
__attribute__((noreturn)) void test_fail(const char *file, int line, const char *format, ...)
    MCL_PRINTF(3, 4);

/* cmocka counts a skip as a pass. Here a program that skips any case exits with 77. */
__attribute__((noreturn)) void test_skip(const char *file, int line);
int test_exit_status(int failures);
#undef skip
#define skip() test_skip(__FILE__, __LINE__)
#undef cmocka_run_group_tests
#define cmocka_run_group_tests(tests, setup, teardown)                                             \
    test_exit_status(cmocka_run_group_tests_name(#tests, tests, setup, teardown))

#define assert_that(condition, ...)                                                                \
    ((condition) ? (void)0 : test_fail(__FILE__, __LINE__, __VA_ARGS__))

#define assert_ok(call)                                                                            \
    do {                                                                                           \
        const cl_int test_status = (call);                                                         \
        assert_that(test_status == CL_SUCCESS, "%s: %s", mcl_error_name(test_status),              \
                    mcl_error_message());                                                          \
    } while (0)

/* The call fails with `status`, and its message holds `words`. */
#define assert_fails(call, status, words)                                                          \
    do {                                                                                           \
        const cl_int test_status = (call);                                                         \
        assert_that(test_status == (status) && strstr(mcl_error_message(), words), "got %s: %s",   \
                    mcl_error_name(test_status), mcl_error_message());                             \
    } while (0)

/* A test whose `*state` is a fresh mcl_runtime on the default device. */
#define device_test(function)                                                                      \
    cmocka_unit_test_setup_teardown(function, test_runtime_setup, test_runtime_teardown)
int test_runtime_setup(void **state);
int test_runtime_teardown(void **state);

/* A runtime on another queue of the same context. `rt` finishes that queue and destroys it. */
mcl_runtime *test_second_queue(const mcl_runtime *rt, cl_command_queue_properties properties);
#define TEST_OUT_OF_ORDER CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE

/* A pending user event, which `rt` owns. */
cl_event test_gate(const mcl_runtime *rt);

/* Oclgrind interprets kernels, so tests use smaller sizes there. */
bool test_is_oclgrind(const mcl_runtime *rt);

/* An out-of-order queue may let a command pass one that waits, but need not. NVIDIA's does not. */
void test_skip_unless_commands_overtake(mcl_runtime *rt);

/* False under `scripts/run-arm64 --gpu`, where the Mali driver is real but has no GPU. */
bool test_kernels_execute(void);

/* Compares an integer that a kernel made, unless no kernel executes. */
#define assert_computed(actual, expected)                                                          \
    do {                                                                                           \
        const uint64_t test_actual = (actual);                                                     \
        if (test_kernels_execute())                                                                \
            assert_int_equal(test_actual, expected);                                               \
    } while (0)

/* Seeded, and the same on every machine. */
uint32_t test_random(uint64_t *state);
size_t test_random_between(uint64_t *state, size_t low, size_t high); /* both included */

/* A new empty folder, which `scope` removes with its contents. */
const char *test_folder(mcl_scope *scope);

/* "folder/name", owned by `scope`. */
const char *test_path(mcl_scope *scope, const char *folder, const char *name);

void test_write_file(const char *path, const void *data, size_t size);

MCL_END_DECLS

#endif

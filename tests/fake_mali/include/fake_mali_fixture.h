/* cmocka fixtures on the fake Mali driver. */
#ifndef FAKE_MALI_FIXTURE_H
#define FAKE_MALI_FIXTURE_H

#include "fake_mali.h"
#include "test_support.h"

MCL_BEGIN_DECLS

/* A test whose `*state` is a fresh mcl_runtime on a profile. It fails if it leaks an object, leaves
 * a map open or misuses the driver. */
#define fake_test(function, profile)                                                               \
    { #function " on " profile, function, fake_test_setup, fake_test_teardown, (void *)(profile) }
#define fake_test_on_arm(function)                                                                 \
    fake_test(function, "t860"), fake_test(function, "g52"), fake_test(function, "g610")
#define fake_test_on_all(function) fake_test_on_arm(function), fake_test(function, "mesa")

int fake_test_setup(void **state);
int fake_test_teardown(void **state);

/* Replaces the test's runtime, for one that sees the settings as they are now. */
mcl_runtime *fake_test_reopen(void **state, const mcl_runtime_desc *desc);

MCL_END_DECLS

#endif

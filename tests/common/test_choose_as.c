#define _GNU_SOURCE
#include "test_support.h"

#include <math.h>

static void the_device_chooses_as_the_named_mali(void **state) {
    const mcl_runtime *real = *state;
    mcl_runtime *rt;
    char text[512];
    setenv("MALICL_CHOOSE_AS", "g52", 1);
    assert_ok(mcl_runtime_create(NULL, &rt));
    assert_int_equal(mcl_device_family_of(&rt->device), MCL_FAMILY_BIFROST);
    assert_int_equal(rt->device.mali.arch, real->device.mali.arch);
    assert_int_equal(rt->device.fp16, real->device.fp16);
    assert_true(rt->device.max_work_group_size <= 256 &&
                isfinite(mcl_budget_flops(&rt->device, 0)));
    assert_non_null(strstr(mcl_device_describe(&rt->device, text, sizeof text), "as a Mali-G52"));
    mcl_runtime_destroy(rt);

    assert_ok(mcl_runtime_create(&(mcl_runtime_desc){.choose_as = "Mali-T860"}, &rt));
    assert_int_equal(mcl_device_family_of(&rt->device), MCL_FAMILY_MIDGARD);
    mcl_runtime_destroy(rt);
    assert_ok(mcl_runtime_create(&(mcl_runtime_desc){.choose_as = ""}, &rt));
    assert_int_equal(rt->device.choose_as.arch, MCL_MALI_NONE);
    mcl_runtime_destroy(rt);
    unsetenv("MALICL_CHOOSE_AS");
}

static void an_unknown_model_is_refused(void **state) {
    mcl_runtime *rt;
    (void)state;
    assert_fails(mcl_runtime_create(&(mcl_runtime_desc){.choose_as = "g611"}, &rt),
                 CL_INVALID_VALUE, "\"g611\", which is no known Mali");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        device_test(the_device_chooses_as_the_named_mali),
        cmocka_unit_test(an_unknown_model_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

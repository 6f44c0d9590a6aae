#include "fake_mali_fixture.h"

int fake_test_setup(void **state) {
    fake_mali_state *driver = fake_mali_reset(*state);
    driver->live_objects = driver->open_maps = 0; /* an earlier test's leak is its own failure */
    return test_runtime_setup(state);
}

int fake_test_teardown(void **state) {
    mcl_runtime_destroy(*state);
    assert_int_equal(fake_mali()->live_objects, 0);
    assert_int_equal(fake_mali()->open_maps, 0);
    assert_int_equal(fake_mali()->misuses, 0);
    return 0;
}

mcl_runtime *fake_test_reopen(void **state, const mcl_runtime_desc *desc) {
    mcl_runtime *rt;
    assert_ok(mcl_runtime_create(desc, &rt));
    mcl_runtime_destroy(*state);
    *state = rt;
    return rt;
}

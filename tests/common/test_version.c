#include "test_support.h"

#if MCL_VERSION_NUMBER <= (1 << 12)
#error "the version must work in #if, and be later than 0.1.0"
#endif

static void the_headers_the_library_and_the_build_agree(void **state) {
    (void)state;
    assert_string_equal(MCL_VERSION_STRING, PROJECT_VERSION);
    assert_string_equal(mcl_version(), PROJECT_VERSION);
    assert_int_equal(mcl_version_number(),
                     MCL_VERSION(MCL_VERSION_MAJOR, MCL_VERSION_MINOR, MCL_VERSION_PATCH));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_headers_the_library_and_the_build_agree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "test_support.h"

#include <pthread.h>

static cl_int clPretend(cl_int status) {
    return status;
}

static cl_int try_plain_call(cl_int status) {
    MCL_TRY_CL(clPretend(status));
    return CL_SUCCESS;
}

static void a_failed_call_is_named_with_its_error_and_cause(void **state) {
    (void)state;
    assert_ok(try_plain_call(CL_SUCCESS));
    assert_fails(try_plain_call(-5), -5,
                 "clPretend failed with CL_OUT_OF_RESOURCES (-5): a work-group");
    assert_fails(try_plain_call(-1001), -1001, ".icd file");
    assert_fails(try_plain_call(-777), -777, "unknown error (-777)");
}

static void a_message_can_wrap_itself_and_is_cut_when_long(void **state) {
    (void)state;
    mcl_error_set("100%% %s", "inner %s");
    mcl_error_set("outer: %s", mcl_error_message());
    assert_string_equal(mcl_error_message(), "outer: 100% inner %s");
    for (int i = 0; i < 12; i++)
        mcl_error_set("%s%s", mcl_error_message(), mcl_error_message());
    assert_int_equal(strlen(mcl_error_message()), 8191);
}

static void *fail_elsewhere(void *unused) {
    mcl_error_set("another thread's");
    return unused;
}

static void each_thread_has_its_own_message(void **state) {
    (void)state;
    pthread_t thread;
    mcl_error_set("mine");
    assert_int_equal(pthread_create(&thread, NULL, fail_elsewhere, NULL), 0);
    assert_int_equal(pthread_join(thread, NULL), 0);
    assert_string_equal(mcl_error_message(), "mine");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_failed_call_is_named_with_its_error_and_cause),
        cmocka_unit_test(a_message_can_wrap_itself_and_is_cut_when_long),
        cmocka_unit_test(each_thread_has_its_own_message),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

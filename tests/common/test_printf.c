#include "fake_mali_fixture.h"

#include <fcntl.h>
#include <unistd.h>

static void run_greeting(mcl_runtime *rt) {
    const mcl_kernel_desc desc = {
        .source = "kernel void greet(int n) { printf(\"hello %d\\n\", n); }", .name = "greet"};
    cl_kernel kernel;
    assert_ok(mcl_kernel_create(rt, &desc, &kernel));
    assert_ok(mcl_launch(rt, kernel, &(mcl_launch_desc){.global = {1}}, MCL_ARGS(mcl_arg_int(42))));
    assert_ok(clFinish(rt->queue));
}

static void CL_CALLBACK keep(const char *text, size_t length, size_t complete, void *user) {
    snprintf(user, 32, "%.*s%s", (int)length, text, complete ? "" : "...");
}

static void a_callback_gets_the_text(void **state) {
    char heard[32] = "";
    run_greeting(fake_test_reopen(state, &(mcl_runtime_desc){.printf_callback = keep,
                                                             .printf_user = heard,
                                                             .printf_buffer_size = 4096}));
    assert_string_equal(heard, "hello 42\n");
    assert_int_equal(fake_mali()->printf_buffer_size, 4096);
}

static void by_default_it_reaches_standard_output(void **state) {
    mcl_runtime *rt = *state;
    const char *path = test_path(rt->scope, test_folder(rt->scope), "output");
    char *text;
    fflush(stdout);
    const int saved = dup(STDOUT_FILENO), file = creat(path, 0600);
    dup2(file, STDOUT_FILENO);
    run_greeting(rt);
    dup2(saved, STDOUT_FILENO);
    close(saved);
    close(file);
    assert_ok(mcl_file_read(rt->scope, path, 100, &text, NULL));
    assert_string_equal(text, "hello 42\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fake_test(a_callback_gets_the_text, "t860"),
        fake_test(by_default_it_reaches_standard_output, "t860"),
        fake_test(by_default_it_reaches_standard_output, "mesa"),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

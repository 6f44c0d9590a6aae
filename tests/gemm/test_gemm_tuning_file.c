/* What a plan makes of a tuning file. tuning-v1.txt is a file of format 1 for a made-up device,
 * which the fake driver plays here. Every release must read it. */
#define _GNU_SOURCE
#include "fake_mali_fixture.h"
#include "problem.h"

#include <malicl/gemm_tune.h>

#define FIXTURE SOURCE_DIR "/tests/tune/tuning-v1.txt"

static mcl_runtime *example_device(void **state) {
    fake_mali()->device_name = "Example GPU";
    fake_mali()->device_version = "OpenCL 2.1 example";
    return fake_test_reopen(state, NULL);
}

static mcl_gemm_plan *plan_from(mcl_runtime *rt, const char *path) {
    mcl_gemm_plan *plan;
    assert_ok(mcl_gemm_plan_create(rt, &(mcl_gemm_desc){.tuning_path = path}, &plan));
    return plan;
}

static void assert_tuned(const mcl_gemm_plan *plan, mcl_gemm_args args, const char *expected) {
    mcl_gemm_choice choice;
    assert_ok(mcl_gemm_choose(plan, &args, &choice));
    assert_string_equal(choice.tuned ? choice.parameters : "nothing", expected);
}

static void assert_warns(const mcl_gemm_plan *plan, const char *words) {
    const char *warning = mcl_gemm_plan_warning(plan);
    assert_that(warning && strstr(warning, words), "the warning is \"%s\"", warning ? warning : "");
    assert_tuned(plan, (mcl_gemm_args){.m = 1024, .n = 1024, .k = 1024}, "nothing");
}

static void assert_has_the_fixtures_shapes(const mcl_gemm_plan *plan) {
    assert_null(mcl_gemm_plan_warning(plan));
    assert_tuned(plan, (mcl_gemm_args){.m = 1024, .n = 1024, .k = 1024},
                 "image rows=4 cols=8 group_x=16 group_y=4 depth=2 images=2 splits=1");
    assert_tuned(plan, (mcl_gemm_args){.m = 700, .n = 1024, .k = 1024},
                 "packed rows=6 cols=16 group_x=4 group_y=1 depth=4 vector=8 splits=2");
    assert_tuned(plan, (mcl_gemm_args){.m = 1, .n = 1000, .k = 2048, .trans_b = true},
                 "tile rows=1 cols=8 depth=4 splits=1");
    assert_tuned(
        plan, (mcl_gemm_args){.m = 4096, .n = 64, .k = 4096, .column_major = true, .trans_b = true},
        "local rows=8 cols=8 group_x=16 group_y=8 depth=8 splits=12");
}

static void format_1_opens_whole(void **state) {
    const mcl_gemm_plan *plan = plan_from(example_device(state), FIXTURE);
    mcl_gemm_args halves = problem_typed(MCL_F16, MCL_F16, MCL_F16);
    assert_has_the_fixtures_shapes(plan);
    assert_tuned(plan, (mcl_gemm_args){.m = 750, .n = 1000, .k = 1000},
                 "packed rows=6 cols=16 group_x=4 group_y=1 depth=4 vector=8 splits=1");
    assert_tuned(plan, (mcl_gemm_args){.m = 1024, .n = 1024, .k = 1024, .trans_a = true},
                 "nothing");
    assert_tuned(plan, (mcl_gemm_args){.m = 1024, .n = 64, .k = 1024}, "nothing");
    assert_tuned(plan, (mcl_gemm_args){.m = 1024, .n = 1024, .k = 1024, .batch = 4}, "nothing");
    halves.m = halves.n = halves.k = 1024;
    assert_tuned(plan, halves, "nothing");
}

static void format_2_gives_its_winner(void **state) {
    assert_tuned(plan_from(example_device(state), SOURCE_DIR "/tests/tune/tuning-v2.txt"),
                 (mcl_gemm_args){.m = 1024, .n = 1024, .k = 1024},
                 "image rows=4 cols=8 group_x=16 group_y=4 depth=2 images=2 splits=1");
}

static void a_file_saved_on_windows_reads_the_same(void **state) {
    mcl_runtime *rt = example_device(state);
    const char *path = test_path(rt->scope, test_folder(rt->scope), "tuning.txt");
    char text[4096] = "\xEF\xBB\xBF# for the demo board\r\n\r\n", *end = text + strlen(text), *old;
    assert_ok(mcl_file_read(rt->scope, FIXTURE, 2048, &old, NULL));
    for (; *old; *end++ = *old++)
        if (*old == '\n')
            *end++ = '\r';
    test_write_file(path, text, strlen(text));
    assert_has_the_fixtures_shapes(plan_from(rt, path));
}

static void foreign_and_newer_files_give_a_warning(void **state) {
    mcl_runtime *rt = example_device(state);
    const char *path = test_path(rt->scope, test_folder(rt->scope), "tuning.txt");
    test_write_file(path, "malicl-tuning 99\n", 17);
    assert_warns(plan_from(rt, path), "format 99");
    fake_mali()->device_version = "OpenCL 2.1 updated";
    assert_warns(plan_from(fake_test_reopen(state, NULL), FIXTURE), "made for the device version");
}

static void a_cut_is_noticed_and_damage_is_safe(void **state) {
    mcl_runtime *rt = example_device(state);
    const char *path = test_path(rt->scope, test_folder(rt->scope), "tuning.txt");
    size_t size, refused = 0;
    uint64_t seed = 1;
    char *text;
    assert_ok(mcl_file_read(rt->scope, FIXTURE, 4096, &text, &size));
    for (size_t cut = 0; cut < size - 1; cut++) {
        test_write_file(path, text, cut);
        assert_warns(plan_from(rt, path), path);
    }
    for (int round = 0; round < 1000; round++) {
        const size_t at = test_random_between(&seed, 0, size - 1);
        const char old = text[at];
        mcl_gemm_choice choice;
        text[at] = (char)(round % 2 ? test_random(&seed) : '0' + test_random(&seed) % 10);
        test_write_file(path, text, size);
        text[at] = old;
        const mcl_gemm_plan *plan = plan_from(rt, path);
        refused += mcl_gemm_plan_warning(plan) != NULL;
        assert_ok(
            mcl_gemm_choose(plan, &(mcl_gemm_args){.m = 1024, .n = 1024, .k = 1024}, &choice));
        problem_plan(rt, choice.parameters); /* which takes only valid ones */
    }
    assert_true(refused > 800);
}

static void the_general_tuning_file_does_not_replace_this_one(void **state) {
    const mcl_runtime *rt = *state;
    char path[4096];
    setenv("MALICL_TUNING", "general.txt", 1);
    assert_non_null(mcl_gemm_tuning_path(&rt->device, path, sizeof path));
    unsetenv("MALICL_TUNING");
    assert_non_null(strstr(path, "/malicl/sgemm-"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fake_test(format_1_opens_whole, "g610"),
        fake_test(format_2_gives_its_winner, "g610"),
        fake_test(a_file_saved_on_windows_reads_the_same, "g610"),
        fake_test(foreign_and_newer_files_give_a_warning, "g610"),
        fake_test(a_cut_is_noticed_and_damage_is_safe, "g610"),
        fake_test(the_general_tuning_file_does_not_replace_this_one, "g610"),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

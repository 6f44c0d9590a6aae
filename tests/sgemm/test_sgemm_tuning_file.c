/* tuning-v1.txt is a file of format 1, for a made-up device. Every release must read it. */
#include "problem.h"

#define FIXTURE SOURCE_DIR "/tests/tune/tuning-v1.txt"

static const mcl_device_info example = {
    .name = "Example GPU", .device_version = "OpenCL 2.1 example", .driver_version = "2.1"};
static sgemm_tuning tuning;

typedef struct files {
    mcl_scope *scope;
    const char *path; /* to write to */
    char *text;       /* of the fixture */
    size_t size;
} files;

static int setup(void **state) {
    static files f;
    assert_ok(mcl_scope_create(NULL, &f.scope));
    assert_ok(mcl_file_read(f.scope, FIXTURE, 4096, &f.text, &f.size));
    f.path = test_path(f.scope, test_folder(f.scope), "tuning.txt");
    *state = &f;
    return 0;
}

static int teardown(void **state) {
    mcl_scope_destroy(((files *)*state)->scope);
    return 0;
}

static void assert_finds(mcl_sgemm_args args, const char *expected) {
    sgemm_product product;
    sgemm_config config;
    char text[128] = "nothing";
    assert_ok(mcl_sgemm_product_from(&args, &product));
    if (mcl_sgemm_tuning_find(&tuning, &product, &config))
        mcl_sgemm_config_format(&config, text, sizeof text);
    assert_string_equal(text, expected);
}

static void format_1_opens_whole(void **state) {
    const files *f = *state;
    char *saved;
    assert_ok(mcl_sgemm_tuning_load(FIXTURE, &example, &tuning));
    assert_finds((mcl_sgemm_args){.m = 1024, .n = 1024, .k = 1024},
                 "image rows=4 cols=8 group_x=16 group_y=4 depth=2 images=2 splits=1");
    assert_finds((mcl_sgemm_args){.m = 750, .n = 1000, .k = 1000},
                 "packed rows=6 cols=16 group_x=4 group_y=1 depth=4 vector=8");
    assert_finds((mcl_sgemm_args){.m = 1, .n = 1000, .k = 2048, .trans_b = true},
                 "tile rows=1 cols=8 depth=4");
    assert_finds(
        (mcl_sgemm_args){.m = 4096, .n = 64, .k = 4096, .column_major = true, .trans_b = true},
        "local rows=8 cols=8 group_x=16 group_y=8 depth=8 splits=12");
    assert_finds((mcl_sgemm_args){.m = 1024, .n = 1024, .k = 1024, .trans_a = true}, "nothing");
    assert_finds((mcl_sgemm_args){.m = 1024, .n = 64, .k = 1024}, "nothing");

    assert_ok(mcl_sgemm_tuning_save(f->path, &example, &tuning));
    assert_ok(mcl_file_read(f->scope, f->path, 4096, &saved, NULL));
    assert_string_equal(saved, f->text);
}

static void a_file_saved_on_windows_reads_the_same(void **state) {
    const files *f = *state;
    char text[4096] = "\xEF\xBB\xBF# for the demo board\r\n\r\n", *end = text + strlen(text);
    for (const char *c = f->text; *c; c++) {
        if (*c == '\n')
            *end++ = '\r';
        *end++ = *c;
    }
    test_write_file(f->path, text, strlen(text));
    assert_ok(mcl_sgemm_tuning_load(f->path, &example, &tuning));
    assert_int_equal(tuning.count, 4);
}

static void foreign_and_newer_files_are_refused(void **state) {
    const files *f = *state;
    mcl_device_info updated = example;
    updated.device_version[7] = '3';
    assert_fails(mcl_sgemm_tuning_load(FIXTURE, &updated, &tuning), MCL_ERROR_BAD_DATA,
                 "made for the device version");
    test_write_file(f->path, "malicl-sgemm-tuning 2\n", 22);
    assert_fails(mcl_sgemm_tuning_load(f->path, &example, &tuning), MCL_ERROR_BAD_DATA, "format 2");
}

static void a_cut_anywhere_is_noticed(void **state) {
    const files *f = *state;
    for (size_t size = 0; size < f->size - 1; size++) {
        test_write_file(f->path, f->text, size);
        assert_fails(mcl_sgemm_tuning_load(f->path, &example, &tuning), MCL_ERROR_BAD_DATA,
                     f->path);
        assert_int_equal(tuning.count, 0);
    }
}

static void damage_never_yields_an_invalid_config(void **state) {
    const files *f = *state;
    uint64_t seed = 1;
    size_t refused = 0;
    for (int round = 0; round < 1000; round++) {
        char text[4096];
        memcpy(text, f->text, f->size);
        const size_t at = test_random_between(&seed, 0, f->size - 1);
        text[at] = (char)(round % 2 ? test_random(&seed) : '0' + test_random(&seed) % 10);
        test_write_file(f->path, text, f->size);
        refused += mcl_sgemm_tuning_load(f->path, &example, &tuning) != CL_SUCCESS;
        for (size_t i = 0; i < tuning.count; i++)
            assert_true(mcl_sgemm_config_valid(&tuning.shapes[i].config));
    }
    assert_true(refused > 800);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(format_1_opens_whole),
        cmocka_unit_test(a_file_saved_on_windows_reads_the_same),
        cmocka_unit_test(foreign_and_newer_files_are_refused),
        cmocka_unit_test(a_cut_anywhere_is_noticed),
        cmocka_unit_test(damage_never_yields_an_invalid_config),
    };
    return cmocka_run_group_tests(tests, setup, teardown);
}

/* The fixtures are files of each format, for a made-up device. Every release must read them. */
#include "test_support.h"

#include <malicl/tune.h>
#include <sys/wait.h>
#include <unistd.h>

#define VERSION_1 FIXTURES "/tuning-v1.txt"
#define VERSION_2 FIXTURES "/tuning-v2.txt"

static const mcl_device_info example = {
    .name = "Example GPU", .device_version = "OpenCL 2.1 example", .driver_version = "2.1"};
static mcl_scope *scope;
static const char *path;
static mcl_tuning_entry *entries;
static size_t count;

static int set_up(void **state) {
    (void)state;
    assert_ok(mcl_scope_create(NULL, &scope));
    path = test_path(scope, test_folder(scope), "tuning.txt");
    return 0;
}

static int tear_down(void **state) {
    (void)state;
    mcl_scope_destroy(scope);
    return 0;
}

static char *text_of(const char *file) {
    char *text;
    assert_ok(mcl_file_read(scope, file, MCL_TUNING_MAX_FILE_SIZE, &text, NULL));
    return text;
}

static cl_int read_text(const char *text, size_t size) {
    test_write_file(path, text, size);
    return mcl_tuning_read(scope, &example, path, &entries, &count);
}

static void version_1_opens_whole_and_survives_a_store(void **state) {
    (void)state;
    const char *text = text_of(VERSION_1);
    assert_ok(read_text(text, strlen(text)));
    assert_int_equal(count, 4);
    const mcl_tuning_entry *old = entries, added = {.name = "blur", .parameters = "ROWS=4"};
    assert_string_equal(old[2].name, "sgemm");
    assert_string_equal(old[2].workload, "1x1000x2048 NT");
    assert_string_equal(old[2].parameters, "tile rows=1 cols=8 depth=4");

    assert_ok(mcl_tuning_store(&example, path, &added, NULL));
    assert_ok(mcl_tuning_read(scope, &example, path, &entries, &count));
    assert_int_equal(count, 5);
    for (size_t i = 0; i < 4; i++) {
        assert_string_equal(entries[i].name, old[i].name);
        assert_string_equal(entries[i].workload, old[i].workload);
        assert_string_equal(entries[i].parameters, old[i].parameters);
        assert_int_equal(entries[i].source, 0);
    }
}

static void version_2_is_written_as_it_is_read(void **state) {
    (void)state;
    assert_ok(mcl_tuning_read(scope, &example, VERSION_2, &entries, &count));
    assert_string_equal(mcl_error_message(), "");
    assert_true(count == 3 && entries[2].source == 0x0123456789abcdef);
    for (size_t i = 0; i < 2 * count; i++)
        assert_ok(mcl_tuning_store(&example, path, &entries[i % count], NULL));
    assert_string_equal(text_of(path), text_of(VERSION_2));
}

/* This pins the hash of the source, too. */
static void version_2_gives_its_winner(void **state) {
    (void)state;
    mcl_runtime rt = {.device = example, .scope = scope};
    const mcl_tune_parameter parameters[] = {{.name = "ROWS", .values = "1,4", .host_only = true},
                                             {.name = "TYPE", .values = "float4,float8"},
                                             {.name = "FAST", .values = "1,"}};
    const mcl_tune_space space = {.name = "blur",
                                  .source = "kernel void blur() {}\r\n",
                                  .options = "-w",
                                  .parameters = parameters,
                                  .parameter_count = 3,
                                  .locals = "auto,16x4",
                                  .path = VERSION_2};
    mcl_tune_variant variant;
    assert_ok(mcl_tune_load(&rt, &space, &variant));
    assert_string_equal(variant.options, "-w -DTYPE=float8");
    assert_true(variant.tuned && variant.local[0] == 16 && variant.local[1] == 4);
    assert_true(mcl_tune_value(&variant, "ROWS") == 4 && mcl_tune_value(&variant, "FAST") == 0);
    variant.parameters = "A=2.5 B=8x8 C= D=-7";
    assert_true(!mcl_tune_value(&variant, "A") && !mcl_tune_value(&variant, "B"));
    assert_true(!mcl_tune_value(&variant, "C") && mcl_tune_value(&variant, "D") == -7);
}

static void a_file_saved_on_windows_reads_the_same(void **state) {
    (void)state;
    char text[4096] = "\xEF\xBB\xBF# for the demo board\r\n\r\n", *end = text + strlen(text);
    for (const char *c = text_of(VERSION_2); *c; c++) {
        if (*c == '\n')
            *end++ = '\r';
        *end++ = *c;
    }
    assert_ok(read_text(text, strlen(text)));
    assert_int_equal(count, 3);
    assert_string_equal(entries[2].parameters, "ROWS=2 local=auto");
}

static void a_cut_anywhere_is_noticed_and_damage_is_safe(void **state) {
    (void)state;
    const char *fixtures[] = {text_of(VERSION_1), text_of(VERSION_2)};
    uint64_t seed = 1;
    for (size_t f = 0; f < 2; f++) {
        const size_t size = strlen(fixtures[f]);
        for (size_t at = 0; at < size - 1; at++) {
            char damaged[4096];
            assert_fails(read_text(fixtures[f], at), MCL_ERROR_BAD_DATA, path);
            assert_int_equal(count, 0);
            memcpy(damaged, fixtures[f], size + 1);
            damaged[at] = (char)test_random(&seed);
            assert_true(read_text(damaged, size) == CL_SUCCESS ? count >= 1 : count == 0);
        }
    }
}

#define HEADER                                                                                     \
    "device: Example GPU\r\ndevice version: OpenCL 2.1 example\r\ndriver version: 2.1\r\n"

static void a_store_changes_one_line_and_a_bad_line_costs_only_itself(void **state) {
    (void)state;
    const char before[] = "# the demo board\r\nmalicl-tuning 2\r\n" HEADER
                          "\r\n  # kernel blur any: ROWS=1\r\nkernel blur any: ROWS=2\r\n"
                          "kernal edge any: ROWS=3\r\nkernel  sum  any :  ROWS=5\r\n"
                          "kernel blur any: ROWS=6\r\nend\r\n# checked in May";
    const char after[] = "# the demo board\r\nmalicl-tuning 2\r\n" HEADER
                         "\r\n  # kernel blur any: ROWS=1\r\nkernel blur any: ROWS=4\r\n"
                         "kernal edge any: ROWS=3\r\nkernel  sum  any :  ROWS=5\r\n"
                         "kernel new any: ROWS=4\r\nend\r\n# checked in May";
    assert_ok(read_text(before, strlen(before)));
    assert_true(count == 3 && strstr(mcl_error_message(), "line 9 is not an entry"));
    mcl_runtime rt = {.device = example, .scope = scope};
    const mcl_tune_parameter rows = {.name = "ROWS", .values = "1,5"};
    mcl_tune_space space = {.name = "sum", .parameters = &rows, .parameter_count = 1, .path = path};
    mcl_tune_variant variant;
    assert_ok(mcl_tune_load(&rt, &space, &variant));
    assert_true(variant.tuned && !variant.warning);
    space.name = "edge";
    assert_ok(mcl_tune_load(&rt, &space, &variant));
    assert_true(!variant.tuned && strstr(variant.warning, "line 9 is not an entry"));

    for (const char *const *name = (const char *[]){"blur", "new", NULL}; *name; name++)
        assert_ok(mcl_tuning_store(&example, path,
                                   &(mcl_tuning_entry){*name, .parameters = "ROWS=4"}, NULL));
    assert_string_equal(text_of(path), after);
}

static void an_unusable_file_is_kept(void **state) {
    (void)state;
    const mcl_tuning_entry entry = {.name = "blur", .parameters = "ROWS=4"};
    mcl_device_info updated = example;
    char old[4096];
    bool set_aside;
    updated.driver_version[0] = '3';
    assert_fails(read_text("malicl-tuning 3\n", 16), MCL_ERROR_BAD_DATA, "format 3");
    assert_ok(mcl_tuning_store(&updated, path, &entry, &set_aside));
    assert_true(set_aside);
    assert_fails(mcl_tuning_read(scope, &example, path, &entries, &count), MCL_ERROR_BAD_DATA,
                 "made for the driver version");
    const char *foreign = text_of(path);
    assert_ok(mcl_tuning_store(&example, path, &entry, NULL));
    snprintf(old, sizeof old, "%s.old", path);
    assert_string_equal(text_of(old), "malicl-tuning 3\n");
    snprintf(old, sizeof old, "%s.old2", path);
    assert_string_equal(text_of(old), foreign);
}

static void text_that_would_not_read_back_is_refused(void **state) {
    (void)state;
    const mcl_tuning_entry bad[] = {{.name = "a b", .parameters = ""},
                                    {.name = "a", .workload = "16:9", .parameters = ""},
                                    {.name = "a", .parameters = "X=1\nend"}};
    for (size_t i = 0; i < MCL_COUNT(bad); i++)
        assert_int_equal(mcl_tuning_store(&example, path, &bad[i], NULL), CL_INVALID_VALUE);
    assert_int_equal(access(path, F_OK), -1);
}

static void processes_that_store_at_once_lose_nothing(void **state) {
    (void)state;
    for (uint64_t child = 0; child < 4; child++) {
        if (fork() != 0)
            continue;
        for (uint64_t i = 0; i < 5; i++) {
            const mcl_tuning_entry entry = {.name = "k", .source = child * 5 + i, .parameters = ""};
            mcl_tuning_store(&example, path, &entry, NULL);
        }
        _exit(0);
    }
    while (wait(NULL) > 0)
        continue;
    assert_ok(mcl_tuning_read(scope, &example, path, &entries, &count));
    assert_int_equal(count, 20);
}

#define file_test(function) cmocka_unit_test_setup_teardown(function, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        file_test(version_1_opens_whole_and_survives_a_store),
        file_test(version_2_is_written_as_it_is_read),
        file_test(version_2_gives_its_winner),
        file_test(a_file_saved_on_windows_reads_the_same),
        file_test(a_cut_anywhere_is_noticed_and_damage_is_safe),
        file_test(a_store_changes_one_line_and_a_bad_line_costs_only_itself),
        file_test(an_unusable_file_is_kept),
        file_test(text_that_would_not_read_back_is_refused),
        file_test(processes_that_store_at_once_lose_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

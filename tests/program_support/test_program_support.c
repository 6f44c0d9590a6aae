/* The JSON writer, reports, options and .npy streams of support/. */
#define _GNU_SOURCE
#include "npy.h"
#include "options.h"
#include "report.h"
#include "test_support.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void json_nests_and_escapes(void **state) {
    (void)state;
    char text[256] = "";
    json_writer out = {.stream = fmemopen(text, sizeof text, "w"), .line_depth = 1};
    json_begin_object(&out, NULL);
    json_string(&out, "a\"b", "\\\n\xc3\xa9\xff\xed\xa0");
    json_begin_array(&out, "none");
    json_end(&out);
    json_begin_array(&out, "list");
    json_number(&out, NULL, NAN);
    json_count(&out, NULL, UINT64_MAX);
    json_begin_object(&out, NULL);
    json_bool(&out, "open", true);
    json_finish(&out);
    fclose(out.stream);
    assert_string_equal(text, "{\n  \"a\\\"b\": \"\\\\\\u000a\xc3\xa9\\ufffd\\ufffd\\ufffd\",\n"
                              "  \"none\": [],\n"
                              "  \"list\": [null, 18446744073709551615, {\"open\": true}]\n}\n");

    assert_int_equal(json_quote(text, 5, "a\xc3\xa9"), 3);
    assert_string_equal(text, "\"a\"");
}

static void a_report_closes_what_is_left_open(void **state) {
    (void)state;
    static const char *const expected[] = {
        "best:\n  kernel ms:         1.5\nrows:\n  ok: no \n",
        "{\"best\": {\"kernel_ms\": 1.5}, \"rows\": [{\"ok\": false}]}\n"};
    for (int json = 0; json < 2; json++) {
        char text[256] = "";
        report out = {.json = json, .stream = fmemopen(text, sizeof text, "w")};
        report_group_begin(&out, "best");
        report_number(&out, "kernel_ms", 1.5);
        report_group_end(&out);
        report_list_begin(&out, "rows");
        report_row(&out);
        report_bool(&out, "ok", false);
        assert_ok(report_end(&out));
        fclose(out.stream);
        assert_string_equal(text, expected[json]);
    }
}

static void options_repeat_choose_and_stop_at_a_command(void **state) {
    (void)state;
    size_t sizes[2][2], count = 0;
    int fit = 0;
    const option_row rows[] = {
        {"-s", "WxH", option_append, OPTION_LIST(sizes, &count, option_extent), ""},
        {"--fit", "HOW", option_choice, OPTION_CHOICES(&fit, "a", "b", "c"), ""},
        {0}};
    const option_row *const tables[] = {rows, NULL};
    char *argv[] = {"", "-s", "1x2", "--fit=c", "-s3x4", "ls", "-s", "5x6", NULL}, **command;
    assert_ok(options_parse_command(8, argv, tables, &command));
    assert_int_equal(count, 2);
    assert_memory_equal(sizes, ((size_t[]){1, 2, 3, 4}), sizeof sizes);
    assert_int_equal(fit, 2);
    assert_ptr_equal(command, argv + 5);

    assert_fails(options_parse(3, argv, tables, NULL), SAMPLE_BAD_USAGE, "at most 2 values");
    assert_fails(options_parse(2, (char *[]){"", "--fit=d", NULL}, tables, NULL), SAMPLE_BAD_USAGE,
                 "--fit takes a, b or c, not \"d\"");

    double values[2];
    assert_ok(option_read_numbers("1.5,-2", values, 2));
    assert_true(values[0] == 1.5 && values[1] == -2);
    static const char *const wrong[] = {"", "1", "1,", "1,2,", "1,2,3", "1,inf", "1;2"};
    for (size_t i = 0; i < MCL_COUNT(wrong); i++)
        assert_fails(option_read_numbers(wrong[i], values, 2), SAMPLE_BAD_USAGE, "2 numbers");
}

static const uint16_t halves[3][4] = {{1, 2, 3, 4}, {5, 6, 7, 8}, {9, 10, 11, 12}};

static cl_int produce(npy_stream *stream, void *fails) {
    MCL_TRY(npy_append(stream, halves[0], 1));
    if (fails)
        return MCL_FAIL(MCL_ERROR_BAD_DATA, "the input broke off");
    return npy_append(stream, halves[1], 2);
}

static void a_stream_counts_its_entries_and_a_failed_one_loses_nothing(void **state) {
    (void)state;
    mcl_scope *scope;
    assert_ok(mcl_scope_create(NULL, &scope));
    const char *path = test_path(scope, test_folder(scope), "a.npy");
    const npy_array array = {.type = NPY_F16, .axes = 4, .shape = {99, 1, 2, 2}};
    assert_ok(npy_write_stream(path, &array, produce, NULL));
    assert_fails(npy_write_stream(path, &array, produce, scope), MCL_ERROR_BAD_DATA, "broke off");

    char *bytes;
    size_t size;
    assert_ok(mcl_file_read(scope, path, SIZE_MAX, &bytes, &size));
    assert_non_null(
        strstr(bytes + 10, "{'descr': '<f2', 'fortran_order': False, 'shape': (3, 1, 2, 2), }"));
    assert_int_equal(size, 10 + (unsigned char)bytes[8] + sizeof halves);
    assert_memory_equal(bytes + size - sizeof halves, halves, sizeof halves);
    mcl_scope_destroy(scope);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(json_nests_and_escapes),
        cmocka_unit_test(a_report_closes_what_is_left_open),
        cmocka_unit_test(options_repeat_choose_and_stop_at_a_command),
        cmocka_unit_test(a_stream_counts_its_entries_and_a_failed_one_loses_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

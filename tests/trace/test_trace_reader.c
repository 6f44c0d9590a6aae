/* The .atp fixtures are written from a description of the format: none is a real trace. */
#include "test_support.h"

#include <malicl/trace.h>

typedef struct reading {
    mcl_scope *scope;
    mcl_trace *trace;
    size_t count;
    mcl_trace_record records[16];
} reading;

static int set_up(void **state) {
    static reading shared;
    shared = (reading){0};
    *state = &shared;
    return mcl_scope_create(NULL, &shared.scope);
}

static int tear_down(void **state) {
    reading *r = *state;
    mcl_scope_destroy(r->scope);
    return 0;
}

static cl_int read_file(reading *r, const char *path) {
    mcl_trace_close(r->trace);
    MCL_TRY(mcl_trace_open(r->scope, path, &r->trace));
    for (r->count = 0; r->count < MCL_COUNT(r->records); r->count++) {
        const mcl_trace_record *record;
        MCL_TRY(mcl_trace_next(r->trace, &record));
        if (!record)
            break;
        r->records[r->count] = *record;
    }
    return CL_SUCCESS;
}

static cl_int read_text(reading *r, const char *text, size_t size) {
    const char *path = test_path(r->scope, test_folder(r->scope), "trace");
    test_write_file(path, text, size);
    return read_file(r, path);
}

/* Each record's kinds as a letter: c a plain call, m memory, t a transfer, d a call that is a
 * dispatch, and D a dispatch that is no call. */
static void assert_kinds(const reading *r, const char *expected) {
    char kinds[MCL_COUNT(r->records) + 1] = "";
    for (size_t i = 0; i < r->count; i++) {
        const mcl_trace_record *at = &r->records[i];
        kinds[i] = "?cmtDd"[at->is_call + at->is_memory + at->is_transfer + 4 * at->is_dispatch];
    }
    assert_string_equal(kinds, expected);
}

#define assert_numbers(got, ...)                                                                   \
    assert_memory_equal(got, ((uint64_t[]){__VA_ARGS__}), sizeof((uint64_t[]){__VA_ARGS__}))

static void assert_transfer(const mcl_trace_record *record, uint64_t bytes, const char *source,
                            const char *destination) {
    assert_true(record->transfer.bytes == bytes && record->memory.size == bytes);
    assert_string_equal(record->transfer.source, source);
    assert_string_equal(record->transfer.destination, destination);
}

static void assert_command(const mcl_trace_record *record, const mcl_trace_command expected) {
    assert_memory_equal(&record->command, &expected, offsetof(mcl_trace_command, no_profiling));
    assert_int_equal(record->command.no_profiling, expected.no_profiling);
}

static void test_version_1(void **state) {
    reading *r = *state;
    const mcl_trace_record *at = r->records;
    assert_ok(read_file(r, FIXTURES "/version1.json"));
    assert_kinds(r, "mcdt");
    assert_true(mcl_trace_get_info(r->trace)->complete);
    assert_string_equal(mcl_trace_get_info(r->trace)->program, "demo \"\xc3\xa9\"");
    assert_true(at[0].memory.size == 4096 && at[0].memory.flags == 17 && at[0].process == 5);
    assert_true(at[0].call.started_ns == 1000 && at[0].call.ended_ns == 1250 &&
                at[0].call.thread == 6);
    assert_true(at[0].device->unified_memory && at[0].device->compute_units == 2);
    assert_true(at[1].call.failed && at[1].call.digest == 0xfedcba9876543210);
    assert_string_equal(at[1].call.result, "CL_BUILD_PROGRAM_FAILURE");
    assert_string_equal(at[2].call.name, "clEnqueueNDRangeKernel");
    assert_string_equal(at[2].dispatch.kernel_name, "blur");
    assert_string_equal(at[2].device->name, "Mali-G52");
    assert_true(at[2].dispatch.kernel_handle == 0x70 && at[2].device->handle == 0xd0);
    assert_true(at[2].call.created == 0xe0 && at[2].dispatch.dimensions == 2);
    assert_numbers(at[2].dispatch.global, 64, 48, 0);
    assert_numbers(at[2].dispatch.local, 8, 4, 0);
    assert_command(&at[2], (mcl_trace_command){1, 0x90, 4100, 4200, 4700, .ended_ns = 8700});
    assert_transfer(&at[3], 512, "buffer", "host");
    assert_true(at[3].call.blocking);
}

static void test_version_2(void **state) {
    reading *r = *state;
    const mcl_trace_record *at = r->records;
    assert_ok(read_file(r, FIXTURES "/version2.json"));
    assert_kinds(r, "mmd");
    assert_string_equal(at[0].device->platform_name, "ARM Platform");
    assert_true(at[0].is_import && at[0].memory.size == 4096 && at[0].memory.parent == 0);
    assert_string_equal(at[2].dispatch.label, "");
    assert_true(!at[1].is_import && at[1].memory.parent == 0xb0);
    assert_command(&at[2], (mcl_trace_command){.queue_handle = 0x90, .no_profiling = true});
    const mcl_trace_info *info = mcl_trace_get_info(r->trace);
    assert_true(!info->complete && info->lost_processes == 1 && info->trace_count == 1);
}

static void test_version_3(void **state) {
    static const char *const names[][2] = {
        {"conv", "/stem/Conv"}, {"blur", ""}, {"conv", "never ran"}};
    reading *r = *state;
    assert_ok(read_file(r, FIXTURES "/version3.json"));
    assert_kinds(r, "ddd");
    for (size_t i = 0; i < MCL_COUNT(names); i++) {
        assert_string_equal(r->records[i].dispatch.kernel_name, names[i][0]);
        assert_string_equal(r->records[i].dispatch.label, names[i][1]);
    }
}

/* A crash leaves the spaces that the layer had claimed. */
static void test_json_cut_anywhere(void **state) {
    reading *r = *state;
    char *text, *copy;
    size_t size, most = 0;
    assert_ok(mcl_file_read(r->scope, FIXTURES "/version1.json", 1 << 16, &text, &size));
    assert_non_null(copy = mcl_scope_alloc(r->scope, 1 << 17, 1));
    const char *path = test_path(r->scope, test_folder(r->scope), "cut.json");
    for (size_t cut = strcspn(text, "\n"); cut < size - 5; cut++) {
        memset(copy, ' ', 1 << 17);
        memcpy(copy, text, cut);
        copy[(1 << 17) - 1] = '\n';
        test_write_file(path, copy, cut % 41 ? cut : 1 << 17);
        assert_ok(read_file(r, path));
        assert_true(r->count >= most && !mcl_trace_get_info(r->trace)->complete);
        most = r->count;
    }
    assert_int_equal(most, 4);
}

static void check_opencl(const reading *r) {
    const mcl_trace_record *at = r->records;
    assert_kinds(r, "mctdtcdcccc");
    assert_string_equal(mcl_trace_get_info(r->trace)->program, "/opt/demo --mode=fast");
    assert_string_equal(mcl_trace_get_header(r->trace, "EnvVar"), "A=1\nB=2");
    assert_null(mcl_trace_get_header(r->trace, "Absent"));
    assert_true(at[0].memory.size == 5000000000 && at[0].call.created == 0x20);
    assert_true(at[0].memory.flags == (CL_MEM_READ_ONLY | CL_MEM_ALLOC_HOST_PTR));
    assert_transfer(&at[2], 4294971392, "host", "buffer");
    assert_string_equal(at[3].dispatch.kernel_name, "blur");
    assert_numbers(at[3].dispatch.global, 64, 48, 0);
    assert_numbers(at[3].dispatch.local, 0, 0, 0);
    assert_true(at[3].call.created == 0x40 && at[3].dispatch.dimensions == 2);
    assert_command(&at[3], (mcl_trace_command){0, 0x10, 1250, 1400, 2000, .ended_ns = 9000});
    assert_transfer(&at[4], 512, "buffer", "host");
    assert_true(at[4].call.blocking && at[4].transfer.destination_handle == 0x7e00);
    assert_string_equal(at[4].device->name, "A_Device_With_A_Long_Name_RX580");
    assert_int_equal(at[5].call.status, CL_INVALID_WORK_GROUP_SIZE);
    assert_ptr_equal(at[6].device, at[4].device);
    assert_true(at[6].dispatch.kernel_handle == 0x38 && at[6].command.ended_ns == 0);
    assert_int_equal(at[7].call.status, CL_INVALID_KERNEL_NAME);
    assert_true(!at[8].call.failed && at[8].call.object == 0x9000);
    assert_true(at[10].call.thread == 12 && at[10].call.started_ns == 9300 && at[10].call.blocking);
}

static void check_hsa(const reading *r) {
    const mcl_trace_record *at = r->records;
    assert_kinds(r, "mmmttcccDD");
    assert_true(at[0].api == MCL_TRACE_HSA && at[8].api == MCL_TRACE_HSA);
    assert_string_equal(at[0].call.name, "hsa_amd_memory_pool_allocate");
    assert_true(at[0].memory.size == 8192 && at[1].memory.size == 400 && at[2].memory.size == 12);
    assert_transfer(&at[3], 4096, "Some CPU, #1", "gfx900");
    assert_true(at[3].transfer.source_handle == 11 && at[3].transfer.destination_handle == 22);
    assert_command(&at[3], (mcl_trace_command){.started_ns = 1300, 1900});
    assert_transfer(&at[4], 1920, "Host", "gfx900");
    assert_command(&at[4], (mcl_trace_command){0});
    assert_string_equal(at[5].call.result, "");
    assert_true(at[6].call.failed && at[6].call.started_ns == 2400);
    assert_string_equal(at[8].dispatch.kernel_name, "add<float, 4>");
    assert_string_equal(at[8].device->name, "gfx900");
    assert_true(at[8].dispatch.kernel_handle == 0x1000 && at[8].device->handle == 22);
    assert_true(at[8].dispatch.dimensions == 2 && at[8].dispatch.local_memory == 512);
    assert_numbers(at[8].dispatch.local, 16, 4, 0);
    assert_numbers(at[8].dispatch.global, 4096, 32, 0);
    assert_command(&at[8], (mcl_trace_command){3, 1, .started_ns = 2000, 9000});
    assert_string_equal(at[9].device->name, "A name long enough to touch its handle");
    assert_int_equal(at[9].dispatch.dimensions, 0);
}

static void check_old_hsa(const reading *r) {
    assert_kinds(r, "tD");
    assert_transfer(&r->records[0], 256, "11", "22");
    assert_true(r->records[1].dispatch.kernel_handle == 0x7f00ab);
    assert_command(&r->records[1], (mcl_trace_command){0, 0x7f10, .started_ns = 10, 30});
}

/* As it is, and as a Windows editor would save it. */
static void check_both_ways(reading *r, const char *path, void (*check)(const reading *r)) {
    char *text, *windows;
    size_t size, length = 3;
    assert_ok(read_file(r, path));
    check(r);
    assert_ok(mcl_file_read(r->scope, path, 1 << 16, &text, &size));
    assert_non_null(windows = mcl_scope_alloc(r->scope, size + 2, 2));
    memcpy(windows, "\xef\xbb\xbf", 4);
    for (size_t i = 0; i < size; i++) {
        if (text[i] == '\n')
            windows[length++] = '\r';
        windows[length++] = text[i];
    }
    assert_ok(read_text(r, windows, length));
    check(r);
}

static void test_atp(void **state) {
    check_both_ways(*state, FIXTURES "/opencl.atp", check_opencl);
    check_both_ways(*state, FIXTURES "/hsa.atp", check_hsa);
    check_both_ways(*state, FIXTURES "/hsa_old.atp", check_old_hsa);
}

#define CALLS "=====ocl API Trace Output=====\n"
#define TIMES "=====ocl Timestamp Output=====\n"
#define FINISH "CL_SUCCESS = clFinish ( 0x1 )\n"
#define PACKETS "=====hsa Kernel Timestamp Output=====\n"
#define EVENTS "{\"malicl_trace_version\":1,\"traceEvents\":[\n"

static void test_missing_parts(void **state) {
    static const char *const cases[][2] = {
        {PACKETS, ""},
        {CALLS "1\n1\n" FINISH, "c"},
        {TIMES "1\n1\n47 clFinish 1 2", "c"},
        {CALLS "1\n1\n" FINISH TIMES "1\n2\n47 clFinish 1 2\n47 clFinish 3 4\n", "c"},
        {CALLS "1\n2\n" FINISH FINISH TIMES "1\n1\n47 clFinish 1 2\n", "cc"},
        {"=====unknown=====\nanything\n" PACKETS "1\nk 0x1 1 2 gpu {1} 0 0\n", "D"},
        {EVENTS "{\"cat\":\"call\",\"ts\":1.5e+3,\"later\":[{\"a\":null},-1.5]}]}", "c"},
    };
    for (size_t i = 0; i < MCL_COUNT(cases); i++) {
        assert_ok(read_text(*state, cases[i][0], strlen(cases[i][0])));
        assert_kinds(*state, cases[i][1]);
    }
    assert_true(((reading *)*state)->records[0].call.started_ns == 1500000);
}

static void test_malformed(void **state) {
    static const char *const cases[][2] = {
        {"", "line 1: the file is empty"},
        {"a=b\nhello\n", "line 2: expected an .atp file's key=value"},
        {"a=b\n", "line 1: this is not a trace"},
        {"//TraceFileVersion=1\n", "line 1: this is a graphics frame trace"},
        {CALLS "main\n", "line 2: expected a thread's id"},
        {CALLS "1\n99999999999999999999\n", "line 3: expected a count"},
        {CALLS "1\n2\n" FINISH TIMES, "line 5: the block ends after 1 of the 2"},
        {CALLS "1\n1\n\nclFinish\n", "line 5: expected a call"},
        {CALLS "1\n1\n" FINISH TIMES "1\n1\n46 clFlush 1 2\n", "line 8: these are the times of"},
        {TIMES "1\n1\n47 clFinish 2 1\n", "line 4: the call ends before it starts"},
        {TIMES "1\n1\n47 clFinish 1\n", "line 4: expected the call's end time"},
        {PACKETS "1\nk 0x1 1 2 gpu 0 0\n", "line 3: expected an agent's name"},
        {PACKETS "1\nk 0x1 1 2 g {1} 0 0 HSA_PACKET_TYPE_KERNEL_DISPATCH 0 {1,2}\n", "line 3"},
        {"\n{\"traceEvents\":[]}", "line 2: this JSON is not from malicl trace"},
        {"{\"malicl_trace_version\":4}", "line 1: the trace is of version 4"},
        {"{\"traceEvents\":[],\"malicl_trace_version\":4}", "the trace is of version 4"},
        {EVENTS "]}\nhello", "line 3: expected"},
        {EVENTS "]}\n{\"other\":1}", "line 3: this JSON is not from malicl trace"},
        {EVENTS "{},\n{\"ts\":\"soon\"}]}", "line 3: expected a number"},
        {EVENTS "{}\n{}]}", "line 3: expected ','"},
        {EVENTS "{\"args\":{\"global\":[1,2,3,4]}}]}", "line 2: expected at most three"},
        {EVENTS "{\"cat\":\"dispatch\"}]}", "line 2: this command has no call"},
    };
    for (size_t i = 0; i < MCL_COUNT(cases); i++)
        assert_fails(read_text(*state, cases[i][0], strlen(cases[i][0])), MCL_ERROR_BAD_DATA,
                     cases[i][1]);
}

static void test_limits(void **state) {
    reading *r = *state;
    const size_t size = MCL_TRACE_MAX_LINE + 100;
    char *text = mcl_scope_alloc(r->scope, size, 1);
    assert_non_null(text);
    memset(text, 'a', size);
    assert_fails(read_text(r, "a=b\nc\0\n", 7), MCL_ERROR_BAD_DATA, "line 2: a NUL byte");
    assert_fails(read_text(r, text, size), MCL_ERROR_TOO_LARGE, "line 1: the line is past");
    text[0] = '{';
    text[1] = '"';
    assert_fails(read_text(r, text, 1 << 17), MCL_ERROR_TOO_LARGE, "line 1: a string is past");
    memset(text + 2, '[', 1000);
    text[2] = '"';
    text[3] = ':';
    assert_fails(read_text(r, text, 1000), MCL_ERROR_TOO_LARGE, "nested");
}

int main(void) {
#define reader_test(function) cmocka_unit_test_setup_teardown(function, set_up, tear_down)
    const struct CMUnitTest tests[] = {
        reader_test(test_version_1), reader_test(test_version_2),
        reader_test(test_version_3), reader_test(test_json_cut_anywhere),
        reader_test(test_atp),       reader_test(test_missing_parts),
        reader_test(test_malformed), reader_test(test_limits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* The reader, on the version 1 fixture and on damaged copies of it. */
#include <malicl/capture.h>
#include <test_support.h>

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>
#include <zlib.h>

enum {
    HEADER_SIZE = 18
};

typedef struct fixture {
    mcl_scope *scope;
    char *bytes;
    size_t size;
    int descriptor; /* of the copy, which is in memory, as there are thousands */
    char copy[32];
} fixture;

static int setup(void **state) {
    static fixture file;
    assert_ok(mcl_scope_create(NULL, &file.scope));
    assert_ok(mcl_file_read(file.scope, FIXTURE, 1 << 20, &file.bytes, &file.size));
    file.descriptor = memfd_create("copy", 0);
    snprintf(file.copy, sizeof file.copy, "/proc/self/fd/%d", file.descriptor);
    *state = &file;
    return 0;
}

static int teardown(void **state) {
    const fixture *file = *state;
    mcl_scope_destroy(file->scope);
    return close(file->descriptor);
}

/* Opens the first `size` bytes. What opens must also be readable, wherever its arguments point. */
static cl_int open_copy(const fixture *file, size_t size) {
    mcl_scope *scope;
    mcl_capture *capture;
    test_write_file(file->copy, file->bytes, size);
    assert_ok(mcl_scope_create(NULL, &scope));
    const cl_int status = mcl_capture_open(scope, file->copy, &capture);
    for (size_t i = 0; status == CL_SUCCESS && i < capture->arg_count; i++) {
        const mcl_capture_arg *arg = &capture->args[i];
        if (mcl_capture_arg_is_memory(arg))
            assert_ok(mcl_capture_read(capture, arg->block, MCL_CAPTURE_AFTER, arg->offset,
                                       arg->size, mcl_scope_alloc(scope, arg->size, 1)));
    }
    mcl_scope_destroy(scope);
    return status;
}

static void version_1_opens(void **state) {
    const fixture *file = *state;
    mcl_capture *capture;
    float weights[5];
    assert_ok(mcl_capture_open(file->scope, FIXTURE, &capture));
    assert_string_equal(capture->kernel, "everything");
    assert_true(capture->arg_count == 10 && capture->block_count == 4);
    assert_true(capture->offset[0] == 4 && capture->global[1] == 3 && capture->local[0] == 4);
    assert_int_equal(capture->args[7].sampler.addressing_mode, CL_ADDRESS_CLAMP_TO_EDGE);
    assert_int_equal(capture->args[8].image.format.image_channel_data_type, CL_UNSIGNED_INT8);
    assert_ok(mcl_capture_read(capture, capture->args[1].block, MCL_CAPTURE_BEFORE, 0,
                               sizeof weights, weights));
    assert_memory_equal(weights, ((float[]){1, 2, 3, 4, 5}), sizeof weights);
}

static void closing_frees_the_descriptor(void **state) {
    const fixture *file = *state;
    mcl_scope *const owners[] = {file->scope, NULL};
    for (size_t i = 0; i < MCL_COUNT(owners); i++) {
        mcl_capture *capture;
        const int next = dup(file->descriptor);
        assert_int_equal(close(next), 0);
        assert_ok(mcl_capture_open(owners[i], FIXTURE, &capture));
        assert_int_not_equal(fcntl(next, F_GETFD), -1);
        mcl_capture_close(capture);
        assert_int_equal(fcntl(next, F_GETFD), -1);
    }
    mcl_capture_close(NULL);
}

static void every_cut_is_noticed(void **state) {
    const fixture *file = *state;
    for (size_t size = 1; size < file->size; size++)
        assert_fails(open_copy(file, size), MCL_ERROR_BAD_DATA, "cut short");
}

static void a_flipped_bit_in_any_byte_is_noticed(void **state) {
    const fixture *file = *state;
    uint64_t seed = 1;
    for (size_t i = 0; i < file->size; i++) {
        const char old = file->bytes[i];
        file->bytes[i] = (char)(old ^ (1 << test_random_between(&seed, 0, 7)));
        assert_fails(open_copy(file, file->size), MCL_ERROR_BAD_DATA, "capture");
        file->bytes[i] = old;
    }
}

/* Changes to the launch under a correct checksum, as a faulty writer would make them. */
static void a_senseless_launch_is_refused_or_harmless(void **state) {
    const fixture *file = *state;
    uint8_t *field = (uint8_t *)file->bytes + HEADER_SIZE;
    assert_true(field[1] >= 0x80 && field[2] < 0x80);
    const size_t size = 3 + (field[1] & 0x7fU) + ((size_t)field[2] << 7);
    uint64_t seed = 2;
    size_t refused = 0;
    for (int round = 0; round < 4000; round++) {
        /* The source comes first, and the structure after it. */
        uint8_t *byte = field + size - test_random_between(&seed, 1, 400);
        const uint8_t old = *byte;
        *byte = (uint8_t)(round % 2 ? test_random(&seed) : test_random(&seed) % 8);
        const uint32_t checksum = (uint32_t)crc32_z(0, field, size);
        memcpy(field + size + 1, &checksum, sizeof checksum);
        const cl_int status = open_copy(file, file->size);
        assert_true(status == CL_SUCCESS || status == MCL_ERROR_BAD_DATA ||
                    status == MCL_ERROR_TOO_LARGE);
        refused += status != CL_SUCCESS;
        *byte = old;
    }
    assert_in_range(refused, 1000, 3999);
}

/* protobuf-c follows nested messages with no limit, as far as a schema lets them nest. */
static void deep_nesting_does_not_overflow_the_stack(void **state) {
    enum {
        DEPTH = 100000,
        STEP = 4,
        SIZE = DEPTH * STEP
    }; /* a tag, and three bytes of length */
    fixture deep = *(fixture *)*state;
    deep.bytes =
        memcpy(mcl_scope_alloc(deep.scope, HEADER_SIZE + SIZE + 5, 1), deep.bytes, HEADER_SIZE);
    uint8_t *field = (uint8_t *)deep.bytes + HEADER_SIZE;
    for (unsigned number = 1; number <= 9; number++) {
        for (unsigned at = 0; at < SIZE; at += STEP) {
            const unsigned left = SIZE - at - STEP;
            const uint8_t head[STEP] = {(uint8_t)((at ? number : 3) << 3 | 2),
                                        (uint8_t)(left | 128), (uint8_t)(left >> 7 | 128),
                                        (uint8_t)(left >> 14)};
            memcpy(field + at, head, STEP);
        }
        const uint32_t checksum = (uint32_t)crc32(0, field, SIZE);
        field[SIZE] = 0x35;
        memcpy(field + SIZE + 1, &checksum, 4);
        assert_int_equal(open_copy(&deep, HEADER_SIZE + SIZE + 5), MCL_ERROR_BAD_DATA);
        assert_null(strstr(mcl_error_message(), "checksum"));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(version_1_opens, setup, teardown),
        cmocka_unit_test_setup_teardown(closing_frees_the_descriptor, setup, teardown),
        cmocka_unit_test_setup_teardown(every_cut_is_noticed, setup, teardown),
        cmocka_unit_test_setup_teardown(a_flipped_bit_in_any_byte_is_noticed, setup, teardown),
        cmocka_unit_test_setup_teardown(a_senseless_launch_is_refused_or_harmless, setup, teardown),
        cmocka_unit_test_setup_teardown(deep_nesting_does_not_overflow_the_stack, setup, teardown),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* The checks of a routine's memory, on the fake driver, which has imports and images over buffers.
 */
#include "fake_mali_fixture.h"

#include <malicl/core.h>

enum {
    SIZE = 8192
};

static cl_mem new_buffer(mcl_runtime *rt, cl_mem_flags access) {
    cl_mem mem;
    assert_ok(mcl_buffer_create(rt, &(mcl_buffer_desc){.size = SIZE, .access = access}, &mem));
    return mem;
}

static cl_mem part_of(mcl_runtime *rt, cl_mem buffer, size_t origin) {
    const cl_buffer_region region = {origin, SIZE - origin};
    cl_mem part = clCreateSubBuffer(buffer, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL);
    assert_non_null(part);
    assert_ok(mcl_scope_own_mem(rt->scope, part));
    return part;
}

static cl_int check_copy(const mcl_runtime *rt, mcl_operand from, mcl_operand to) {
    mcl_operand both[] = {from, to};
    both[0].name = "src", both[0].read = true;
    both[1].name = "dst", both[1].written = true;
    return mcl_operands_check(rt, both, 2);
}

static mcl_operand run_at(cl_mem mem, size_t offset, size_t length) {
    return (mcl_operand){.mem = mem, .offset = offset, .length = length};
}

static void operands_are_refused_by_name(void **state) {
    mcl_runtime *rt = *state, *other;
    const mcl_operand good = run_at(new_buffer(rt, 0), 0, SIZE);
    const mcl_operand source = run_at(new_buffer(rt, CL_MEM_READ_ONLY), 0, 1);
    const mcl_operand sink = run_at(new_buffer(rt, CL_MEM_WRITE_ONLY), 0, 1);
    assert_ok(check_copy(rt, source, sink));
    assert_fails(check_copy(rt, good, source), CL_INVALID_MEM_OBJECT, "dst is read-only");
    assert_fails(check_copy(rt, sink, good), CL_INVALID_MEM_OBJECT, "src is write-only");
    assert_fails(check_copy(rt, run_at(source.mem, 1, SIZE), good), CL_INVALID_BUFFER_SIZE,
                 "src needs 8193 bytes");
    assert_fails(check_copy(rt, run_at(NULL, 0, 1), good), CL_INVALID_MEM_OBJECT,
                 "src has no buffer");
    assert_fails(check_copy(rt, (mcl_operand){.mem = source.mem, .image = true}, good),
                 CL_INVALID_MEM_OBJECT, "src must be a 2D image");
    assert_ok(mcl_runtime_create(NULL, &other));
    assert_fails(check_copy(other, source, sink), CL_INVALID_CONTEXT, "another context");
    mcl_runtime_destroy(other);
}

static mcl_operand random_operand(cl_mem mem, uint64_t *seed, bool *touched) {
    mcl_operand o = run_at(mem, test_random_between(seed, 0, 300), test_random_between(seed, 1, 9));
    for (size_t i = 0; i < 2; i++)
        o.repeats[i] =
            (mcl_repeat){test_random_between(seed, 0, 9) * (test_random(seed) % 2 ? 12 : 7),
                         test_random_between(seed, 1, 6)};
    for (size_t i = 0; i < o.repeats[0].count * o.repeats[1].count; i++)
        memset(touched + o.offset + i % o.repeats[0].count * o.repeats[0].stride +
                   i / o.repeats[0].count * o.repeats[1].stride,
               true, o.length);
    return o;
}

static void overlap_is_exact_for_interleaved_runs(void **state) {
    cl_mem buffer = new_buffer(*state, 0);
    uint64_t seed = 19;
    size_t overlapping = 0;
    for (size_t round = 0; round < 20000; round++) {
        bool in_a[2048] = {0}, in_b[2048] = {0}, shared = false;
        const mcl_operand a = random_operand(buffer, &seed, in_a);
        const mcl_operand b = random_operand(buffer, &seed, in_b);
        for (size_t i = 0; i < MCL_COUNT(in_a); i++)
            shared |= in_a[i] && in_b[i];
        assert_int_equal(check_copy(*state, a, b), shared ? CL_MEM_COPY_OVERLAP : CL_SUCCESS);
        overlapping += shared;
    }
    assert_in_range(overlapping, 4000, 16000);
}

static void sub_buffers_and_images_are_followed(void **state) {
    mcl_runtime *rt = *state;
    cl_mem buffer = new_buffer(rt, 0), part = part_of(rt, buffer, 4096);
    assert_ok(check_copy(rt, run_at(buffer, 0, 4100), run_at(part, 4, 9)));
    assert_fails(check_copy(rt, run_at(buffer, 0, 4101), run_at(part, 4, 9)), CL_MEM_COPY_OVERLAP,
                 "dst is written, and overlaps src");

    mcl_operand image = {.image = true};
    const mcl_image_desc rows = {.width = 10, .height = 3, .buffer = part, .row_pitch = 256};
    assert_ok(mcl_image_create(rt, &rows, &image.mem));
    assert_ok(check_copy(rt, image, run_at(buffer, 4096 + 40, 216)));
    assert_fails(check_copy(rt, image, run_at(buffer, 4096 + 40, 217)), CL_MEM_COPY_OVERLAP,
                 "overlaps");
    assert_fails(check_copy(rt, image, image), CL_MEM_COPY_OVERLAP, "overlaps");
}

static _Alignas(4096) char pages[SIZE];

static void two_buffers_over_the_same_host_memory_overlap(void **state) {
    mcl_runtime *rt = *state;
    cl_mem over[2];
    for (size_t i = 0; i < 2; i++) {
        over[i] = clCreateBuffer(rt->context, CL_MEM_USE_HOST_PTR, 4096, pages + 1024 * i, NULL);
        assert_ok(mcl_scope_own_mem(rt->scope, over[i]));
    }
    assert_ok(check_copy(rt, run_at(over[0], 0, 1024), run_at(over[1], 0, 1)));
    assert_fails(check_copy(rt, run_at(over[0], 0, 1025), run_at(over[1], 0, 1)),
                 CL_MEM_COPY_OVERLAP, "overlaps");
}

static void one_import_is_not_both_read_and_written(void **state) {
    cl_mem import;
    assert_ok(mcl_import_host(*state, pages, &(mcl_import_desc){.size = SIZE}, &import));
    assert_fails(
        check_copy(*state, run_at(import, 0, 8), run_at(part_of(*state, import, 4096), 0, 8)),
        CL_MEM_COPY_OVERLAP, "parts of one import");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fake_test(operands_are_refused_by_name, "g610"),
        fake_test(overlap_is_exact_for_interleaved_runs, "g610"),
        fake_test(sub_buffers_and_images_are_followed, "g610"),
        fake_test(two_buffers_over_the_same_host_memory_overlap, "g610"),
        fake_test(one_import_is_not_both_read_and_written, "g610"),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

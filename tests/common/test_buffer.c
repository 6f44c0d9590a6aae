#include "fake_mali_fixture.h"

static cl_mem_flags flags_for(mcl_runtime *rt, mcl_buffer_desc desc) {
    cl_mem buffer;
    cl_mem_flags flags;
    assert_ok(mcl_buffer_create(rt, &desc, &buffer));
    assert_ok(clGetMemObjectInfo(buffer, CL_MEM_FLAGS, sizeof flags, &flags, NULL));
    return flags;
}

static void the_kind_of_memory_suits_the_device(void **state) {
    assert_int_equal(flags_for(*state, (mcl_buffer_desc){.size = 9}),
                     CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR);
    assert_int_equal(flags_for(*state, (mcl_buffer_desc){.size = 9, .access = CL_MEM_READ_ONLY}),
                     CL_MEM_READ_ONLY | CL_MEM_ALLOC_HOST_PTR);
    assert_int_equal(flags_for(*state, (mcl_buffer_desc){.size = 9, .device_only = true}),
                     CL_MEM_READ_WRITE | CL_MEM_HOST_NO_ACCESS);
    fake_mali()->discrete = true;
    assert_int_equal(flags_for(fake_test_reopen(state, NULL), (mcl_buffer_desc){.size = 9}),
                     CL_MEM_READ_WRITE);
}

static void first_contents_are_copied_in(void **state) {
    cl_mem buffer;
    mcl_mapping mapping;
    assert_ok(mcl_buffer_create(*state, &(mcl_buffer_desc){.size = 6, .data = "hello"}, &buffer));
    assert_ok(mcl_map(*state, buffer, CL_MAP_READ, &mapping));
    assert_string_equal(mapping.data, "hello");
}

static void sizes_at_both_ends(void **state) {
    mcl_runtime *rt = *state;
    cl_mem buffer;
    assert_ok(mcl_buffer_create(rt, &(mcl_buffer_desc){.size = 0, .data = ""}, &buffer));
    assert_int_equal(fake_mali()->copied_bytes, 0);
    assert_fails(
        mcl_buffer_create(rt, &(mcl_buffer_desc){.size = rt->device.max_buffer_size + 1}, &buffer),
        MCL_ERROR_TOO_LARGE, "limit of 1073741824");
    assert_null(buffer);
    assert_fails(
        mcl_buffer_create(rt, &(mcl_buffer_desc){.size = mcl_size_mul(SIZE_MAX / 2, 4)}, &buffer),
        MCL_ERROR_TOO_LARGE, "more than");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fake_test(the_kind_of_memory_suits_the_device, "g610"),
        fake_test(first_contents_are_copied_in, "t860"),
        fake_test(sizes_at_both_ends, "t860"),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

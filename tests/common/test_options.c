/* An option that a call cannot follow is refused, and not dropped. */
#include "fake_mali_fixture.h"

#define assert_refused(call, words) assert_fails(call, CL_INVALID_VALUE, words)

static void of_runtimes(void **state) {
    const mcl_runtime *rt = *state;
    const mcl_runtime_desc descs[] = {{.device = "cpu", .queue = rt->queue},
                                      {.device = "cpu", .device_id = rt->device.id},
                                      {.no_profiling = true, .queue = rt->queue}};
    mcl_runtime *other;
    for (size_t i = 0; i < MCL_COUNT(descs); i++)
        assert_refused(mcl_runtime_create(&descs[i], &other), i < 2 ? "`device`" : "no_profiling");
}

static void of_memory(void **state) {
    static _Alignas(4096) char page[4096];
    mcl_runtime *rt = *state;
    mcl_image_desc shape = {.width = 3, .height = 2, .row_pitch = 256, .device_only = true};
    mcl_mapping mapping;
    cl_mem mem;
    assert_refused(mcl_image_create(rt, &shape, &mem), "row_pitch");
    assert_ok(mcl_buffer_create(rt, &(mcl_buffer_desc){.size = 512}, &shape.buffer));
    assert_ok(mcl_image_create(rt, &shape, &mem));
    assert_fails(mcl_map(rt, mem, CL_MAP_READ, &mapping), CL_INVALID_OPERATION, "device_only");
    assert_refused(mcl_import_host(rt, page, &(mcl_import_desc){64, .driver_syncs = true}, &mem),
                   "driver_syncs");
    assert_refused(mcl_import_dma_buf(rt, 0, &(mcl_import_desc){.allow_fallback = true}, &mem),
                   "allow_fallback");
}

static void of_kernels_and_launches(void **state) {
    mcl_runtime *rt = *state;
    mcl_kernel_desc desc = {.name = "k", .options = "-DX"};
    cl_kernel kernel;
    assert_ok(mcl_program_create(rt, &(mcl_program_desc){.source = "kernel void k(void) {}"},
                                 &desc.program));
    assert_refused(mcl_kernel_create(rt, &desc, &kernel), "built already");
    desc.options = NULL;
    assert_ok(mcl_kernel_create(rt, &desc, &kernel));
    assert_refused(mcl_launch(rt, kernel, &(mcl_launch_desc){{4}, .slice_ms = -1}, NULL, 0),
                   "slice_ms");
    assert_fails(mcl_launch(rt, kernel, &(mcl_launch_desc){{4, 4}, .dimensions = 1}, NULL, 0),
                 CL_INVALID_WORK_DIMENSION, "leaves out the global size 4 along y");
    assert_ok(mcl_launch(rt, kernel, &(mcl_launch_desc){{4}, .dry_run = true}, NULL, 0));
    assert_int_equal(fake_mali()->launches, 0);
}

static cl_int call_the_ring(const mcl_ring_frame *frame, void *ring) {
    (void)frame;
    return mcl_ring_drain(*(mcl_ring **)ring);
}

static void of_rings(void **state) {
    mcl_image_desc image = {.width = 1, .height = 1, .data = "RGBA"};
    mcl_ring *ring;
    const mcl_ring_desc desc = {.input_image = &image, .process = call_the_ring, .user = &ring};
    const mcl_ring_frame *frame;
    assert_refused(mcl_ring_create(*state, &desc, &ring), "`data`");
    image.data = NULL, image.device_only = true;
    assert_refused(mcl_ring_create(*state, &desc, &ring), "device_only");
    image.device_only = false;
    assert_ok(mcl_ring_create(*state, &desc, &ring));
    assert_ok(mcl_ring_acquire(ring, &frame));
    assert_fails(mcl_ring_submit(ring), CL_INVALID_OPERATION, "the ring is in use");
    assert_ok(mcl_ring_drain(ring));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fake_test(of_runtimes, "g610"),
        fake_test(of_memory, "g610"),
        fake_test(of_kernels_and_launches, "g610"),
        fake_test(of_rings, "g610"),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Fails each OpenCL call of a whole job in turn. The job must end with a message that names the
 * call, or else with the right result, and must leak nothing. */
#include "fake_mali_fixture.h"

static const char source[] = "kernel void k(global int *out) { *out = 1; }";

static cl_int touch_other_memory(mcl_runtime *rt) {
    static _Alignas(4096) char page[4096];
    mcl_image_desc shape = {.width = 3, .height = 2};
    cl_mem image;
    mcl_mapping mapping;
    MCL_TRY(mcl_image_create(rt, &shape, &image));
    MCL_TRY(mcl_map(rt, image, CL_MAP_WRITE, &mapping));
    MCL_TRY(mcl_unmap(rt, &mapping));
    MCL_TRY(mcl_import_host(rt, page, &(mcl_import_desc){.size = sizeof page}, &shape.buffer));
    return mcl_image_create(rt, &shape, &image);
}

static cl_int do_nothing(const mcl_ring_frame *frame, void *user) {
    (void)frame, (void)user;
    return CL_SUCCESS;
}

static cl_int turn_a_ring(mcl_runtime *rt) {
    const mcl_ring_desc desc = {
        .depth = 1, .input_size = 4, .output_size = 4, .process = do_nothing};
    const mcl_ring_frame *frame;
    mcl_ring *ring;
    MCL_TRY(mcl_ring_create(rt, &desc, &ring));
    MCL_TRY(mcl_ring_acquire(ring, &frame));
    MCL_TRY(mcl_ring_submit(ring));
    return mcl_ring_drain(ring);
}

static cl_int compute(mcl_runtime *rt) {
    cl_kernel kernel;
    cl_mem out;
    mcl_mapping mapping;
    double ms;
    MCL_TRY(touch_other_memory(rt));
    MCL_TRY(mcl_buffer_create(rt, &(mcl_buffer_desc){.size = sizeof(cl_int)}, &out));
    MCL_TRY(mcl_kernel_create(rt, &(mcl_kernel_desc){.source = source, .name = "k"}, &kernel));
    MCL_TRY(mcl_launch(rt, kernel, &(mcl_launch_desc){.global = {1}, .kernel_ms = &ms},
                       MCL_ARGS(mcl_arg_mem(out))));
    MCL_TRY(mcl_map(rt, out, CL_MAP_READ, &mapping));
    assert_int_equal(*(cl_int *)mapping.data, 1);
    MCL_TRY(mcl_unmap(rt, &mapping));
    return turn_a_ring(rt);
}

static cl_int job(const mcl_runtime_desc *desc) {
    mcl_runtime *rt;
    MCL_TRY(mcl_runtime_create(desc, &rt));
    const cl_int status = compute(rt);
    mcl_runtime_destroy(rt);
    return status;
}

/* With `fresh_caches`, each job gets an empty cache. */
static void sweep(mcl_runtime_desc desc, mcl_scope *fresh_caches) {
    fake_mali_state *driver = fake_mali();
    const size_t objects = driver->live_objects;
    size_t call = 0;
    do {
        if (fresh_caches)
            desc.cache_dir = test_folder(fresh_caches);
        driver->calls = 0;
        driver->fail_call = ++call;
        driver->failed_call = NULL;
        mcl_error_set("no message");
        const cl_int status = job(&desc);
        const char *failed = driver->failed_call ? driver->failed_call : "nothing";
        assert_that(status == CL_SUCCESS || strstr(mcl_error_message(), failed),
                    "call %zu, %s, gave: %s", call, failed, mcl_error_message());
        /* The ring's maps are closed during cleanup, which cannot report that the driver refused.
         */
        if (status == CL_SUCCESS && strstr(failed, "Unmap"))
            driver->open_maps = 0;
        assert_that(driver->live_objects == objects && !driver->open_maps, "call %zu, %s, leaked",
                    call, failed);
    } while (driver->failed_call);
    driver->fail_call = 0;
    assert_true(call > 50);
}

static void with_a_warm_cache(void **state) {
    mcl_runtime *rt = *state;
    const mcl_runtime_desc desc = {.cache_dir = test_folder(rt->scope)};
    assert_ok(job(&desc));
    sweep(desc, NULL);
}

static void with_a_cold_cache_on_adopted_handles(void **state) {
    mcl_runtime *rt = *state;
    sweep((mcl_runtime_desc){.queue = rt->queue}, rt->scope);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fake_test(with_a_warm_cache, "t860"),
        fake_test(with_a_cold_cache_on_adopted_handles, "g610"),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

/* Kernels on every kind of memory that the library hands out. */
#include "fake_mali_fixture.h"

#include <sys/mman.h>
#include <unistd.h>

enum {
    WIDTH = 37,
    HEIGHT = 5,
    PITCH = 512,
    SIZE = HEIGHT * PITCH
};

static const char source[] =
    "kernel void gather(read_only image2d_t image, global uchar4 *out) {"
    "    const int x = get_global_id(0), y = get_global_id(1);"
    "    out[y * get_image_width(image) + x] = convert_uchar4(read_imageui(image, (int2)(x, y)));"
    "}";

static void frames_go_from_a_dma_buf_to_host_memory_without_a_copy(void **state) {
    static _Alignas(4096) uint32_t result[HEIGHT][WIDTH];
    mcl_runtime *rt = *state;
    const int descriptor = memfd_create("frame", MFD_CLOEXEC);
    mcl_image_desc shape = {.width = WIDTH,
                            .height = HEIGHT,
                            .row_pitch = PITCH,
                            .format = {CL_RGBA, CL_UNSIGNED_INT8}};
    cl_mem image, out;
    cl_kernel kernel;
    assert_int_equal(ftruncate(descriptor, SIZE), 0);
    assert_ok(mcl_import_dma_buf(rt, descriptor, NULL, &shape.buffer));
    assert_ok(mcl_image_create(rt, &shape, &image));
    assert_ok(mcl_import_host(rt, result, &(mcl_import_desc){.size = sizeof result}, &out));
    assert_ok(
        mcl_kernel_create(rt, &(mcl_kernel_desc){.source = source, .name = "gather"}, &kernel));

    for (uint64_t number = 0; number < 3; number++) { /* each is written after the import */
        uint32_t frame[HEIGHT][PITCH / 4];
        uint64_t seed = number;
        for (size_t i = 0; i < SIZE / 4; i++)
            frame[i / (PITCH / 4)][i % (PITCH / 4)] = test_random(&seed);
        assert_int_equal(pwrite(descriptor, frame, SIZE, 0), SIZE);
        assert_ok(mcl_launch(rt, kernel,
                             &(mcl_launch_desc){.global = {WIDTH, HEIGHT}, .local = {1, 1}},
                             MCL_ARGS(mcl_arg_mem(image), mcl_arg_mem(out))));
        assert_ok(clFinish(rt->queue));
        for (size_t y = 0; y < HEIGHT; y++)
            assert_memory_equal(result[y], frame[y], sizeof result[y]);
    }
    assert_int_equal(fake_mali()->copy_calls, 0);
    close(descriptor);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fake_test_on_arm(frames_go_from_a_dma_buf_to_host_memory_without_a_copy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

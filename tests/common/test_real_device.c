/* The same promises on a driver that was not written for these tests. */
#include "test_support.h"

static const char source[] =
    "kernel void flip(read_only image2d_t in, write_only image2d_t out) {"
    "    const int2 at = (int2)(get_global_id(0), get_global_id(1));"
    "    write_imagef(out, get_image_dim(out) - 1 - at, read_imagef(in, at));"
    "}";

static void a_cached_kernel_runs_on_mapped_images(void **state) {
    enum {
        WIDTH = 13,
        HEIGHT = 7
    };
    mcl_runtime *rt = *state;
    const mcl_image_desc shape = {.width = WIDTH, .height = HEIGHT};
    const mcl_kernel_desc desc = {.source = source, .name = "flip"};
    cl_mem in, out;
    cl_kernel kernel;
    mcl_mapping mapping;
    assert_ok(mcl_kernel_create(rt, &desc, &kernel));
    assert_ok(mcl_kernel_create(rt, &desc, &kernel));
    assert_true(!rt->cache_dir || mcl_runtime_get_totals(rt).programs_from_cache > 0);

    assert_ok(mcl_image_create(rt, &shape, &in));
    assert_ok(mcl_image_create(rt, &shape, &out));
    assert_ok(mcl_map(rt, in, CL_MAP_WRITE_INVALIDATE_REGION, &mapping));
    for (uint32_t i = 0; i < WIDTH * HEIGHT; i++)
        ((uint32_t *)mcl_mapping_row(&mapping, i / WIDTH))[i % WIDTH] = i;
    assert_ok(mcl_unmap(rt, &mapping));
    assert_ok(mcl_launch(rt, kernel, &(mcl_launch_desc){.global = {WIDTH, HEIGHT}},
                         MCL_ARGS(mcl_arg_mem(in), mcl_arg_mem(out))));
    assert_ok(mcl_map(rt, out, CL_MAP_READ, &mapping));
    for (uint32_t i = 0; i < WIDTH * HEIGHT; i++)
        assert_int_equal(((uint32_t *)mcl_mapping_row(&mapping, i / WIDTH))[i % WIDTH],
                         WIDTH * HEIGHT - 1 - i);
}

static void a_format_that_is_not_listed_is_unsupported(void **state) {
    mcl_runtime *rt = *state;
    const cl_image_format formats[] = {{CL_RGB, CL_UNORM_INT8},
                                       {CL_RGB, CL_UNORM_INT_101010},
                                       {CL_RA, CL_SNORM_INT16},
                                       {CL_LUMINANCE, CL_HALF_FLOAT}};
    size_t tried = 0;
    for (size_t i = 0; i < MCL_COUNT(formats); i++) {
        cl_mem image;
        if (mcl_image_format_supported(rt->context, 0, formats[i]))
            continue;
        assert_fails(
            mcl_image_create(rt, &(mcl_image_desc){.width = 2, .height = 2, .format = formats[i]},
                             &image),
            MCL_ERROR_UNSUPPORTED, "no images of");
        tried++;
    }
    assert_true(tried > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        device_test(a_cached_kernel_runs_on_mapped_images),
        device_test(a_format_that_is_not_listed_is_unsupported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

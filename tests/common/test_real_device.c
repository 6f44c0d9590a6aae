/* The same promises on a driver that was not written for these tests. */
#include "test_support.h"

#include <glob.h>
#include <sys/stat.h>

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
        assert_computed(((uint32_t *)mcl_mapping_row(&mapping, i / WIDTH))[i % WIDTH],
                        WIDTH * HEIGHT - 1 - i);
}

static bool comes_from_cache(const char *folder, size_t limit, const char *options) {
    mcl_runtime *rt;
    mcl_build_report report;
    cl_program program;
    const mcl_program_desc desc = {.source = "kernel void set(global int *n) { *n = N; }",
                                   .options = options,
                                   .report = &report};
    assert_ok(
        mcl_runtime_create(&(mcl_runtime_desc){.cache_dir = folder, .cache_limit = limit}, &rt));
    assert_ok(mcl_program_create(rt, &desc, &program));
    mcl_runtime_destroy(rt);
    return report.from_cache;
}

static void a_full_cache_drops_the_older_binary(void **state) {
    mcl_scope *scope = ((mcl_runtime *)*state)->scope;
    const char *folder = test_folder(scope);
    glob_t entries;
    struct stat entry;
    assert_false(comes_from_cache(folder, 0, "-DN=1"));
    assert_int_equal(glob(test_path(scope, folder, "*.bin"), 0, NULL, &entries), 0);
    assert_int_equal(stat(entries.gl_pathv[0], &entry), 0);
    globfree(&entries);

    const size_t room_for_one = (size_t)entry.st_size * 3 / 2;
    assert_false(comes_from_cache(folder, room_for_one, "-DN=2"));
    assert_true(comes_from_cache(folder, room_for_one, "-DN=2"));
    assert_false(comes_from_cache(folder, room_for_one, "-DN=1"));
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
        device_test(a_full_cache_drops_the_older_binary),
        device_test(a_format_that_is_not_listed_is_unsupported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

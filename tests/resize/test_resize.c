/* The routine's interface: limits, the choice of memory, arguments, new sizes and tuning. */
#include "harness.h"
#include "stand_in.h"
#include "test_support.h"

static mcl_resize_desc sized(size_t width, size_t height, size_t new_width, size_t new_height) {
    return (mcl_resize_desc){.src_width = width,
                             .src_height = height,
                             .dst_width = new_width,
                             .dst_height = new_height,
                             .channels = 4,
                             .memory = MCL_RESIZE_BUFFERS};
}

static cl_mem buffer(mcl_runtime *rt, size_t size, cl_mem_flags access) {
    cl_mem mem;
    assert_ok(mcl_buffer_create(rt, &(mcl_buffer_desc){.size = size, .access = access}, &mem));
    return mem;
}

static void filter_names_go_both_ways(void **state) {
    (void)state;
    mcl_resize_filter filter;
    for (int i = 0; i <= MCL_RESIZE_SAMPLER; i++) {
        assert_ok(mcl_resize_filter_parse(mcl_resize_filter_name((mcl_resize_filter)i), &filter));
        assert_int_equal(filter, i);
    }
    assert_null(mcl_resize_filter_name(MCL_RESIZE_SAMPLER + 1));
    assert_fails(mcl_resize_filter_parse("cubic", &filter), MCL_ERROR_BAD_DATA, "bicubic");
}

static void impossible_plans_are_refused(void **state) {
    mcl_runtime *rt = *state;
    mcl_resize_plan *plan;
    mcl_resize_desc desc = sized(4, 4, 0, 4);
    assert_fails(mcl_resize_plan_create(rt, &desc, &plan), CL_INVALID_VALUE, "0x4 is empty");
    assert_null(plan);
    desc = sized(SIZE_MAX, 4, 4, 4);
    assert_fails(mcl_resize_plan_create(rt, &desc, &plan), MCL_ERROR_TOO_LARGE, "a side");
    desc = sized(4, 4, 1000000, 1000000);
    assert_fails(mcl_resize_plan_create(rt, &desc, &plan), MCL_ERROR_TOO_LARGE, "device's limit");
    desc = sized(1, 100000, 100000, 1);
    assert_fails(mcl_resize_plan_create(rt, &desc, &plan), MCL_ERROR_TOO_LARGE, "height first");
    desc.channels = 5;
    assert_fails(mcl_resize_plan_create(rt, &desc, &plan), CL_INVALID_VALUE, "1 to 4 channels");
    desc = sized(4, 4, 2, 2);
    desc.channels = 3;
    desc.memory = MCL_RESIZE_IMAGES;
    assert_fails(mcl_resize_plan_create(rt, &desc, &plan), MCL_ERROR_UNSUPPORTED, "use buffers");
    desc.filter = (mcl_resize_filter)-1;
    assert_fails(mcl_resize_plan_create(rt, &desc, &plan), CL_INVALID_VALUE, "not a filter");
    mcl_resize_plan_destroy(NULL);
}

static void buffers_serve_where_images_cannot(void **state) {
    mcl_runtime *rt = *state;
    mcl_resize_plan *plan;
    mcl_resize_desc desc = sized(rt->device.max_image_width + 1, 3, 301, 2);
    desc.filter = MCL_RESIZE_SAMPLER;
    desc.memory = MCL_RESIZE_IMAGES;
    assert_fails(mcl_resize_plan_create(rt, &desc, &plan), MCL_ERROR_TOO_LARGE, "use buffers");
    desc.memory = MCL_RESIZE_BEST_MEMORY;
    assert_ok(mcl_resize_plan_create(rt, &desc, &plan));
    assert_ok(harness_check(plan, desc.src_width, 3, 301, 2));

    desc.src_width = 500;
    rt->device.images = false;
    assert_ok(mcl_resize_plan_create(rt, &desc, &plan));
    assert_int_equal(mcl_resize_plan_memory(plan), MCL_RESIZE_BUFFERS);
    desc.memory = MCL_RESIZE_IMAGES;
    assert_fails(mcl_resize_plan_create(rt, &desc, &plan), MCL_ERROR_UNSUPPORTED, "images");
}

/* With weights of a few units each, rounding them one by one would lose 5% of the brightness. */
static void a_million_pixels_become_one(void **state) {
    mcl_resize_desc desc = sized(1000000, 1, 1, 1);
    desc.filter = MCL_RESIZE_BOX;
    mcl_resize_plan *plan;
    assert_ok(mcl_resize_plan_create(*state, &desc, &plan));
    assert_ok(harness_check(plan, 1000000, 1, 1, 1));
    assert_ok(harness_check(plan, 1, 1000000, 1, 1));
}

static size_t builds_of(const mcl_runtime *rt) {
    const mcl_runtime_totals totals = mcl_runtime_get_totals(rt);
    return totals.programs_compiled + totals.programs_from_cache;
}

/* The crops take the one-pass kernels, the two passes and the plain copy. */
static void new_sizes_build_nothing(void **state) {
    mcl_runtime *rt = *state;
    mcl_resize_desc desc = sized(24, 24, 24, 24);
    desc.channels = 3;
    mcl_resize_plan *plan, *other;
    assert_ok(harness_plan(rt, &desc, "g610", &plan));
    uint64_t seed = 5;
    unsigned paths = 0;
    for (size_t i = 0; i < 10; i++) {
        const size_t width = i ? test_random_between(&seed, 1, 200) : 24;
        assert_ok(harness_check(plan, width, i ? test_random_between(&seed, 1, 200) : 24, 24, 24));
        paths |= 1U << plan->job.recipe.path;
    }
    assert_int_equal(paths, 1 << RESIZE_COPY | 1 << RESIZE_ONE_PASS | 1 << RESIZE_TWO_PASSES);
    assert_int_equal(builds_of(plan->base.rt), 1);

    /* A plan for other sizes has the same program, which the cache then holds. */
    desc.src_width = 777;
    assert_ok(harness_plan(rt, &desc, "g610", &other));
    assert_string_equal(other->job.recipe.program.options, plan->job.recipe.program.options);
    assert_memory_equal(other->job.recipe.program.sources, plan->job.recipe.program.sources,
                        sizeof plan->job.recipe.program.sources);

    const mcl_resize_args huge = {.src_width = SIZE_MAX};
    assert_fails(mcl_resize_enqueue(plan, &huge), MCL_ERROR_TOO_LARGE, "a side");
    assert_ok(harness_check(plan, 31, 17, 24, 24));
}

/* A G31 has one slow core. Its launches are cut into slices, which must add up to the picture. */
static void launches_fit_the_job_budget(void **state) {
    mcl_runtime *rt;
    assert_ok(stand_in_create(*state, "g31", &rt));
    mcl_resize_desc desc = sized(3000, 2200, 1001, 733);
    desc.channels = 1;
    desc.filter = MCL_RESIZE_LANCZOS;
    mcl_resize_plan *plan;
    assert_ok(mcl_resize_plan_create(rt, &desc, &plan));
    const mcl_launch_desc *launch = &plan->job.recipe.passes[0].launch;
    const double reads = (double)(launch->slice_items * plan->job.work.x.taps);
    assert_in_range(launch->slice_items, 1, launch->global[0] * launch->global[1] / 2);
    assert_true(reads * MCL_BUDGET_FLOPS_PER_ACCESS <= mcl_budget_flops(&rt->device, 0));
    assert_ok(harness_check(plan, 3000, 2200, 1001, 733));
}

static void a_search_stores_what_later_plans_load(void **state) {
    mcl_runtime *rt = *state;
    mcl_resize_desc desc = sized(67, 45, 31, 23);
    desc.filter = MCL_RESIZE_SAMPLER;
    desc.memory = MCL_RESIZE_IMAGES;
    desc.tuning_path = test_path(rt->scope, test_folder(rt->scope), "tuning.txt");
    const char *const seeds[] = {"SAMPLER_ROWS=4"};
    mcl_tune_report report;
    assert_ok(mcl_resize_tune(
        rt, &desc, &(mcl_tune_desc){.seconds = 0.5, .seeds = seeds, .seed_count = 1}, &report));
    assert_int_equal(report.rejected, 0);
    assert_fails(mcl_resize_tune(rt, &desc, &(mcl_tune_desc){.user = &desc}, NULL),
                 CL_INVALID_VALUE, "runs and checks the variants itself");

    /* Which variant wins is a matter of timing, so put a known one in its place. */
    mcl_tuning_entry *entry;
    size_t count;
    assert_ok(mcl_tuning_read(rt->scope, &rt->device, desc.tuning_path, &entry, &count));
    assert_int_equal(count, 1);
    assert_string_equal(entry->parameters, report.best.parameters);
    entry->parameters = "GROUP_X=8 GROUP_Y=2 SAMPLER_ROWS=4";
    assert_ok(mcl_tuning_store(&rt->device, desc.tuning_path, entry, NULL));
    mcl_resize_plan *plan;
    assert_ok(mcl_resize_plan_create(rt, &desc, &plan));
    assert_string_equal(plan->job.recipe.program.options, "-DROWS=4");
    assert_int_equal(plan->job.recipe.passes[0].launch.local[0], 8);
    assert_ok(harness_check(plan, 67, 45, 31, 23));

    const size_t usual = mcl_resize_default_tuning(plan->base.target.family)->group[0];
    mcl_resize_desc others[3] = {desc, desc, desc};
    others[0].no_tuning = true;
    others[1].dst_width++;
    others[2].tuning_path = test_path(rt->scope, test_folder(rt->scope), "damaged.txt");
    test_write_file(others[2].tuning_path, "rubbish", 7);
    for (size_t i = 0; i < MCL_COUNT(others); i++) {
        assert_ok(mcl_resize_plan_create(rt, &others[i], &plan));
        assert_int_equal(plan->job.recipe.passes[0].launch.local[0], usual);
    }
}

static void wrong_buffers_are_named(void **state) {
    mcl_runtime *rt = *state;
    const mcl_resize_desc desc = sized(4, 4, 2, 2);
    mcl_resize_plan *plan;
    assert_ok(mcl_resize_plan_create(rt, &desc, &plan));
    cl_mem src = buffer(rt, 64, CL_MEM_READ_ONLY), dst = buffer(rt, 64, 0);
    const struct {
        mcl_resize_args args;
        cl_int status;
        const char *words;
    } rows[] = {
        {{.dst = dst}, CL_INVALID_MEM_OBJECT, "src has no buffer"},
        {{.src = dst, .dst = src}, CL_INVALID_MEM_OBJECT, "dst is read-only"},
        {{.src = dst, .dst = dst}, CL_MEM_COPY_OVERLAP, "overlaps src"},
        {{.src = buffer(rt, 64, CL_MEM_WRITE_ONLY), .dst = dst},
         CL_INVALID_MEM_OBJECT,
         "src is write-only"},
        {{.src = src, .dst = dst, .src_offset = 4}, CL_INVALID_BUFFER_SIZE, "needs 68"},
        {{.src = src, .dst = dst, .dst_row_pitch = SIZE_MAX - 3},
         CL_INVALID_BUFFER_SIZE,
         "its buffer holds 64"},
        {{.src = src, .dst = dst, .src_row_pitch = 12},
         CL_INVALID_VALUE,
         "src_row_pitch is 12 bytes, less than a row of 16"},
        {{.src = src, .dst = dst, .dst_row_pitch = 9}, CL_INVALID_VALUE, "multiples of 4"},
    };
    for (size_t i = 0; i < MCL_COUNT(rows); i++)
        assert_fails(mcl_resize_enqueue(plan, &rows[i].args), rows[i].status, rows[i].words);
}

/* Pictures in one buffer may lie side by side. */
static void overlaps_are_refused(void **state) {
    mcl_runtime *rt = *state;
    const mcl_resize_desc desc = sized(4, 4, 2, 2);
    const cl_buffer_region region = {1024, 1024};
    mcl_resize_plan *plan;
    mcl_resize_args args = {.dst = buffer(rt, 2048, 0),
                            .src_row_pitch = 24,
                            .dst_offset = 1024 + 16,
                            .dst_row_pitch = 24};
    args.src = clCreateSubBuffer(args.dst, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL);
    assert_ok(mcl_scope_own_mem(rt->scope, args.src));
    assert_ok(mcl_resize_plan_create(rt, &desc, &plan));
    assert_ok(mcl_resize_enqueue(plan, &args));
    args.dst_offset += 4;
    assert_fails(mcl_resize_enqueue(plan, &args), CL_MEM_COPY_OVERLAP, "overlaps src");
}

static void wrong_images_are_named(void **state) {
    mcl_runtime *rt = *state;
    mcl_resize_desc desc = sized(4, 4, 2, 2);
    desc.filter = MCL_RESIZE_SAMPLER;
    desc.memory = MCL_RESIZE_IMAGES;
    mcl_resize_plan *plan;
    mcl_resize_args args = {0};
    assert_ok(mcl_resize_plan_create(rt, &desc, &plan));
    assert_ok(mcl_image_create(rt, &(mcl_image_desc){.width = 4, .height = 4}, &args.src));
    args.dst = buffer(rt, 16, 0);
    assert_fails(mcl_resize_enqueue(plan, &args), CL_INVALID_MEM_OBJECT, "dst must be a 2D image");
    args.dst = args.src;
    assert_fails(mcl_resize_enqueue(plan, &args), CL_INVALID_IMAGE_SIZE, "the scaling is for 2x2");
    const mcl_image_desc floats = {.width = 2, .height = 2, .format = {CL_RGBA, CL_FLOAT}};
    assert_ok(mcl_image_create(rt, &floats, &args.dst));
    assert_fails(mcl_resize_enqueue(plan, &args), CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, "UNORM");
    args.src_row_pitch = 16;
    assert_fails(mcl_resize_enqueue(plan, &args), CL_INVALID_VALUE, "no offset or pitch");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(filter_names_go_both_ways),
        device_test(impossible_plans_are_refused),
        device_test(buffers_serve_where_images_cannot),
        device_test(a_million_pixels_become_one),
        device_test(wrong_buffers_are_named),
        device_test(overlaps_are_refused),
        device_test(wrong_images_are_named),
        device_test(new_sizes_build_nothing),
        device_test(launches_fit_the_job_budget),
        device_test(a_search_stores_what_later_plans_load),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

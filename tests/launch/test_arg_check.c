/* MALICL_CHECK=1 names the argument that does not match the kernel's declaration. */
#include "checked.cl.h"
#include "fixture.h"

enum {
    OUT,
    TABLE,
    SCRATCH,
    PICTURE,
    SAMPLER,
    COUNT,
    GAIN,
    BIG,
    COLOUR,
    BOTH,
    LEVEL,
    ALL
};

static const mcl_launch_desc one = {.global = {1}};

static cl_kernel prepare(mcl_runtime *rt, mcl_arg args[ALL]) {
    static const cl_float3 colour;
    static const cl_int both[2] = {10, 20};
    static const cl_uchar level = 3;
    cl_kernel kernel;
    cl_mem picture;
    assert_ok(mcl_kernel_create(rt, &(mcl_kernel_desc){.source = checked_cl, .name = "declared"},
                                &kernel));
    assert_ok(mcl_image_create(rt, &(mcl_image_desc){.width = 2, .height = 2}, &picture));
    cl_sampler sampler =
        clCreateSampler(rt->context, CL_FALSE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST, NULL);
    assert_ok(mcl_scope_own_sampler(rt->scope, sampler));
    const mcl_arg right[ALL] = {mcl_arg_mem(fixture_zeros(rt, 1)),
                                mcl_arg_mem(NULL),
                                mcl_arg_local(16),
                                mcl_arg_mem(picture),
                                mcl_arg_sampler(sampler),
                                mcl_arg_int(100),
                                mcl_arg_float(1),
                                mcl_arg_ulong(1),
                                mcl_arg_bytes(&colour, sizeof colour),
                                mcl_arg_bytes(both, sizeof both),
                                mcl_arg_bytes(&level, 1)};
    memcpy(args, right, sizeof right);
    return kernel;
}

static void each_mistake_is_named(void **state) {
    mcl_runtime *rt = *state;
    mcl_arg args[ALL + 1] = {0};
    setenv("MALICL_CHECK", "1", 1);
    cl_kernel kernel = prepare(rt, args);
    const cl_float three[3] = {0};
    const struct {
        size_t index;
        mcl_arg wrong;
        const char *words;
    } cases[] = {
        {OUT, mcl_arg_long(8),
         "argument 0 (int* out): it needs a buffer, but was given an integer"},
        {OUT, args[PICTURE], "needs a buffer, but was given an image"},
        {TABLE, args[SCRATCH], "table): it needs a buffer, but was given local memory"},
        {SCRATCH, args[OUT], "scratch): it needs local memory, but was given a buffer"},
        {PICTURE, args[OUT], "picture): it needs an image, but was given a buffer"},
        {PICTURE, mcl_arg_mem(NULL), "needs an image, but was given a null buffer"},
        {SAMPLER, args[PICTURE], "needs a sampler, but was given an image"},
        {COUNT, mcl_arg_float(1), "count): it needs an integer, but was given a float"},
        {COUNT, mcl_arg_ulong(1), "needs 4 bytes, but was given 8"},
        {GAIN, mcl_arg_int(1), "kernel declared, argument 6 (float gain): it needs a float"},
        {BIG, args[OUT], "big): it needs an integer, but was given a buffer"},
        {BIG, args[SAMPLER], "given a sampler"},
        {COLOUR, mcl_arg_bytes(three, sizeof three), "needs 16 bytes, but was given 12"},
        {COLOUR, mcl_arg_float(1), "needs a vector"},
        {BOTH, args[OUT], "both): it needs a value, but was given a buffer"},
        {LEVEL, mcl_arg_int(1), "level): it needs 1 byte"},
    };
    for (size_t i = 0; i < MCL_COUNT(cases); i++) {
        const mcl_arg right = args[cases[i].index];
        args[cases[i].index] = cases[i].wrong;
        assert_fails(mcl_launch(rt, kernel, &one, args, ALL),
                     strstr(cases[i].words, "byte") ? CL_INVALID_ARG_SIZE : CL_INVALID_ARG_VALUE,
                     cases[i].words);
        args[cases[i].index] = right;
    }
    assert_int_equal(fixture_read(rt, args[OUT].value.mem, 0), 0);
    assert_ok(mcl_launch(rt, kernel, &one, args, ALL));
    assert_computed(fixture_read(rt, args[OUT].value.mem, 0), 123);

    /* The kernel still has its last argument, so the driver would run this one. */
    assert_fails(mcl_launch(rt, kernel, &one, args, ALL - 1), CL_INVALID_KERNEL_ARGS,
                 "takes 11 arguments, but was given 10: argument 10 (uchar level) is missing");
    assert_fails(mcl_launch(rt, kernel, &one, args, ALL + 1), CL_INVALID_KERNEL_ARGS, "given 12");
    assert_ok(mcl_launch(rt, kernel, &one, NULL, 0));

    mcl_recorded_launch *recording;
    args[GAIN] = mcl_arg_uint(1);
    assert_fails(mcl_recorded_launch_create(rt, kernel, &one, args, ALL, &recording),
                 CL_INVALID_ARG_VALUE, "gain");

    setenv("MALICL_CHECK", "0", 1);
    assert_ok(mcl_launch(rt, kernel, &one, args, ALL - 1));
}

static void a_cached_program_is_checked_too(void **state) {
    mcl_arg args[ALL];
    unsetenv("MALICL_CHECK");
    cl_kernel built_before = fixture_kernel(*state, "append");
    args[0] = mcl_arg_mem(fixture_zeros(*state, 1));
    args[1] = mcl_arg_float(1);
    setenv("MALICL_CHECK", "1", 1);
    assert_fails(mcl_launch(*state, built_before, &one, args, 1), CL_INVALID_KERNEL_ARGS,
                 "takes 2 arguments");
    assert_fails(mcl_launch(*state, fixture_kernel(*state, "append"), &one, args, 2),
                 CL_INVALID_ARG_VALUE, "(uint digit)");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        device_test(each_mistake_is_named),
        device_test(a_cached_program_is_checked_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

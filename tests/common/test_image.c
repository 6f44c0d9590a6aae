#include "fake_mali_fixture.h"

/* Arm's 2013 SDK asked for the 3D list, which on the fake driver is empty. */
static void every_listed_format_makes_a_2d_image(void **state) {
    mcl_runtime *rt = *state;
    cl_image_format *formats;
    size_t count, size;
    assert_ok(mcl_image_format_list(rt->scope, rt->context, 0, &formats, &count));
    assert_true(count >= 11);
    for (size_t i = 0; i < count; i++) {
        cl_mem image;
        assert_true(mcl_image_format_supported(rt->context, CL_MEM_READ_ONLY, formats[i]));
        assert_ok(mcl_image_create(
            rt, &(mcl_image_desc){.width = 3, .height = 2, .format = formats[i]}, &image));
        assert_ok(clGetImageInfo(image, CL_IMAGE_ELEMENT_SIZE, sizeof size, &size, NULL));
        assert_int_equal(mcl_image_format_size(formats[i]), size);
    }
}

static void packed_and_unknown_formats_have_the_right_size(void **state) {
    (void)state;
    assert_int_equal(mcl_image_format_size((cl_image_format){CL_RGB, CL_UNORM_SHORT_565}), 2);
    assert_int_equal(mcl_image_format_size((cl_image_format){CL_RGBx, CL_UNORM_INT_101010}), 4);
    assert_int_equal(mcl_image_format_size((cl_image_format){1, CL_UNORM_SHORT_565}), 0);
    assert_int_equal(mcl_image_format_size((cl_image_format){CL_R, 1}), 0);
    assert_string_equal(mcl_channel_order_name(1), "unknown");
}

static void expect_refusal(mcl_runtime *rt, mcl_image_desc desc, cl_int status, const char *words) {
    cl_mem image;
    assert_fails(mcl_image_create(rt, &desc, &image), status, words);
    assert_null(image);
}

static void refusals_name_the_cause(void **state) {
    mcl_runtime *rt = *state;
    expect_refusal(rt, (mcl_image_desc){.width = 4}, CL_INVALID_IMAGE_SIZE, "4x0 is empty");
    expect_refusal(rt, (mcl_image_desc){.width = 16385, .height = 1}, MCL_ERROR_TOO_LARGE,
                   "16384x16384");
    /* 4 GiB, which is 0 in 32 bits */
    expect_refusal(rt,
                   (mcl_image_desc){.width = 16384, .height = 16384, .format = {CL_RGBA, CL_FLOAT}},
                   MCL_ERROR_TOO_LARGE, "bytes");
    expect_refusal(rt, (mcl_image_desc){.width = 1, .height = 1, .format = {CL_RGB, CL_FLOAT}},
                   MCL_ERROR_UNSUPPORTED, "CL_RGB and CL_FLOAT");
    expect_refusal(rt,
                   (mcl_image_desc){.width = 2, .height = 1, .data = "12345678", .row_pitch = 4},
                   CL_INVALID_IMAGE_DESCRIPTOR, "at least 8");
    fake_mali()->no_images = true;
    expect_refusal(fake_test_reopen(state, NULL), (mcl_image_desc){.width = 1, .height = 1},
                   MCL_ERROR_UNSUPPORTED, "no images");
}

static void first_contents_come_from_padded_rows(void **state) {
    const mcl_image_desc desc = {.width = 3,
                                 .height = 2,
                                 .format = {CL_R, CL_UNORM_INT8},
                                 .data = "abc..def..",
                                 .row_pitch = 5};
    cl_mem image;
    mcl_mapping mapping;
    assert_ok(mcl_image_create(*state, &desc, &image));
    assert_ok(mcl_map(*state, image, CL_MAP_READ, &mapping));
    assert_memory_equal(mcl_mapping_row(&mapping, 0), "abc", 3);
    assert_memory_equal(mcl_mapping_row(&mapping, 1), "def", 3);
}

static void an_image_over_a_buffer_shares_its_memory(void **state) {
    mcl_runtime *rt = *state;
    mcl_image_desc desc = {.width = 67, .height = 3, .format = {CL_RGBA, CL_UNORM_INT8}};
    const size_t pitch = mcl_image_row_pitch(&rt->device, desc.format, desc.width);
    cl_mem image;
    mcl_mapping mapping;
    assert_ok(mcl_buffer_create(rt, &(mcl_buffer_desc){.size = 3 * pitch}, &desc.buffer));
    assert_ok(mcl_image_create(rt, &desc, &image));
    assert_ok(mcl_map(rt, desc.buffer, CL_MAP_WRITE, &mapping));
    memcpy((char *)mapping.data + 2 * pitch, "row", 4);
    assert_ok(mcl_unmap(rt, &mapping));
    assert_ok(mcl_map(rt, image, CL_MAP_READ, &mapping));
    assert_string_equal(mcl_mapping_row(&mapping, 2), "row");
    assert_int_equal(fake_mali()->copy_calls, 0);

    desc.row_pitch = pitch + 4;
    expect_refusal(rt, desc, CL_INVALID_IMAGE_DESCRIPTOR, "a multiple of");
    desc.row_pitch = 2 * pitch;
    expect_refusal(rt, desc, CL_INVALID_IMAGE_SIZE, "do not fit");
}

static void mesa_has_no_image_over_a_buffer(void **state) {
    mcl_image_desc desc = {.width = 1, .height = 1};
    assert_ok(mcl_buffer_create(*state, &(mcl_buffer_desc){.size = 4096}, &desc.buffer));
    expect_refusal(*state, desc, MCL_ERROR_UNSUPPORTED, "over buffers");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        fake_test(every_listed_format_makes_a_2d_image, "t860"),
        cmocka_unit_test(packed_and_unknown_formats_have_the_right_size),
        fake_test(refusals_name_the_cause, "g610"),
        fake_test(first_contents_come_from_padded_rows, "mesa"),
        fake_test_on_arm(an_image_over_a_buffer_shares_its_memory),
        fake_test(mesa_has_no_image_over_a_buffer, "mesa"),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

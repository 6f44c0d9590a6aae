/* How a replay reads the numbers in buffers and images. */
#include "../../tools/capture/src/element.h"

#include <test_support.h>

static void numbers_print_in_their_type(void **state) {
    static const char *const cases[][3] = {
        {"char*", "\xff", "-1"},
        {"uchar4*", "\xff", "255"},
        {"short", "\x00\x80", "-32768"},
        {"long*", "\0\0\0\0\0\0\0\x80", "-9223372036854775808"},
        {"ulong*", "\0\0\0\0\0\0\0\x80", "9223372036854775808"},
        {"half8 *", "\x00\xbe", "-1.5"},
        {"double*", "\0\0\0\0\0\0\xd0\x3f", "0.25"},
        {"integer*", "\x2a", "0x2a"},
        {"float4x4*", "\x2a", "0x2a"},
    };
    (void)state;
    for (size_t i = 0; i < MCL_COUNT(cases); i++) {
        const mcl_element_text out =
            mcl_element_print(mcl_element_of_name(cases[i][0]), cases[i][1]);
        assert_string_equal(out.text, cases[i][2]);
    }
}

static double channel(cl_channel_type type, const char *bytes) {
    const mcl_element element = mcl_element_of_image((cl_image_format){CL_R, type});
    assert_true(mcl_element_is_real(element));
    return mcl_element_value(element, bytes);
}

static void normalized_channels_are_fractions(void **state) {
    (void)state;
    assert_float_equal((float)channel(CL_UNORM_INT8, "\x33"), 0.2F, 1e-7F);
    assert_float_equal((float)channel(CL_UNORM_INT16, "\xff\xff"), 1, 1e-7F);
    assert_float_equal((float)channel(CL_SNORM_INT8, "\x81"), -1, 1e-7F);
    assert_false(
        mcl_element_is_real(mcl_element_of_image((cl_image_format){CL_RGB, CL_UNORM_SHORT_565})));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_print_in_their_type),
        cmocka_unit_test(normalized_channels_are_fractions),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

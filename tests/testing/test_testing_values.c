#include "test_support.h"

#include <float.h>
#include <malicl/test_values.h>
#include <math.h>

static void ulps_count_the_steps_of_nextafter(void **state) {
    (void)state;
    uint64_t seed = 5;
    for (int i = 0; i < 5000; i++) {
        const int exponent = (int)test_random_between(&seed, 0, 270) - 145; /* subnormals too */
        const double exact = ldexp(1 + test_random(&seed) / 8589934592.0, exponent);
        const size_t steps = test_random_between(&seed, 0, 9);
        float single = (float)exact;
        double wide = exact;
        assert_true(mcl_test_ulps_float(single, exact) <= 0.5);
        for (size_t step = 0; step < steps; step++) {
            single = nextafterf(single, INFINITY);
            wide = nextafter(wide, INFINITY);
        }
        assert_true(mcl_test_ulps_float(-single, -(float)exact) == (double)steps);
        assert_true(mcl_test_ulps_double(wide, exact) == (double)steps);
    }
}

static void ulps_at_the_edges(void **state) {
    (void)state;
    assert_true(mcl_test_ulps_float(-0.0F, 0.0) == 0);
    assert_true(mcl_test_ulps_float(FLT_TRUE_MIN, 0.0) == 1);
    assert_true(mcl_test_ulps_double(DBL_TRUE_MIN, -DBL_TRUE_MIN) == 2);
    assert_true(mcl_test_ulps_float(1, 1 + FLT_EPSILON / 4.0) == 0.25);
    assert_true(mcl_test_ulps_float(NAN, NAN) == 0);
    assert_true(mcl_test_ulps_float(INFINITY, 1e39) == 0);
    assert_true(mcl_test_ulps_half(0x0001, 0) == 1);
    assert_true(mcl_test_ulps_half(0x3C03, 1) == 3);
    assert_true(mcl_test_ulps_half(0xFC00, -65520) == 0); /* the least that rounds to infinity */
    assert_true(isinf(mcl_test_ulps_half(0x7C00, 65519)));
    assert_true(isinf(mcl_test_ulps_half(0x7C00, -1e9)));
    assert_true(isinf(mcl_test_ulps_float(NAN, 1)));
    assert_true(isinf(mcl_test_ulps_float(1, NAN)));
    assert_true(isinf(mcl_test_ulps_float(INFINITY, FLT_MAX)));
    assert_true(isinf(mcl_test_ulps_double(INFINITY, -INFINITY)));
}

static void the_sequence_is_splitmix64(void **state) {
    (void)state;
    uint64_t seed = 0;
    assert_true(mcl_test_random(&seed) == UINT64_C(0xe220a8397b1dcdaf));
    assert_true(mcl_test_random(&seed) == UINT64_C(0x6e789e6aa1b965f4));
}

static void random_halves_keep_to_their_bounds(void **state) {
    (void)state;
    uint64_t seed = 8;
    cl_half halves[500];
    assert_ok(mcl_test_random_fill(&seed, MCL_TEST_HALF, 1, 2, halves, MCL_COUNT(halves)));
    for (size_t i = 0; i < MCL_COUNT(halves); i++)
        assert_in_range(halves[i], 0x3C00, 0x4000);
    assert_true(halves[0] != halves[1]);
    assert_fails(mcl_test_random_fill(&seed, MCL_TEST_HALF, 0, 70000, halves, 1), CL_INVALID_VALUE,
                 "not a range");
}

static void random_values_fill_their_range(void **state) {
    (void)state;
    uint64_t seed = 6;
    cl_short shorts[1000];
    float floats[1000], least = 9, most = -9;
    size_t seen[5] = {0};
    assert_ok(mcl_test_random_fill(&seed, MCL_TEST_SHORT, -2, 2, shorts, 1000));
    assert_ok(mcl_test_random_fill(&seed, MCL_TEST_FLOAT, 0, 0, floats, 1000));
    for (size_t i = 0; i < 1000; i++) {
        assert_that(abs(shorts[i]) <= 2, "%d is out of range", shorts[i]);
        seen[shorts[i] + 2]++;
        least = fminf(least, floats[i]);
        most = fmaxf(most, floats[i]);
    }
    for (size_t i = 0; i < MCL_COUNT(seen); i++)
        assert_in_range(seen[i], 150, 250);
    assert_true(least >= -1 && least < -0.98 && most > 0.98 && most <= 1);
}

static void impossible_ranges_are_refused(void **state) {
    (void)state;
    const struct {
        mcl_test_type type;
        double low, high;
    } cases[] = {{MCL_TEST_UCHAR, 0, 256},  {MCL_TEST_CHAR, -129, 0},   {MCL_TEST_UINT, -1, 1},
                 {MCL_TEST_INT, 0.5, 2},    {MCL_TEST_INT, 2, 1},       {MCL_TEST_FLOAT, 0, 1e39},
                 {MCL_TEST_DOUBLE, NAN, 1}, {MCL_TEST_ULONG, 0, 0x1p64}};
    uint64_t seed = 7, value;
    for (size_t i = 0; i < MCL_COUNT(cases); i++)
        assert_fails(
            mcl_test_random_fill(&seed, cases[i].type, cases[i].low, cases[i].high, &value, 1),
            CL_INVALID_VALUE, "not a range");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ulps_count_the_steps_of_nextafter),
        cmocka_unit_test(ulps_at_the_edges),
        cmocka_unit_test(the_sequence_is_splitmix64),
        cmocka_unit_test(random_halves_keep_to_their_bounds),
        cmocka_unit_test(random_values_fill_their_range),
        cmocka_unit_test(impossible_ranges_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

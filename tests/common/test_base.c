#include "test_support.h"

#include <malicl/half.h>
#include <math.h>

/* Of every magnitude, so that about half of the products overflow. */
static size_t random_size(uint64_t *seed) {
    const uint64_t high = test_random(seed);
    const size_t bits = (size_t)(high << 32 | test_random(seed));
    return bits >> test_random_between(seed, 0, 8 * sizeof bits - 1);
}

static void sums_and_products_saturate(void **state) {
    (void)state;
    uint64_t seed = 1;
    for (int i = 0; i < 100000; i++) {
        const size_t a = random_size(&seed), b = random_size(&seed);
        size_t exact;
        assert_true(mcl_size_add(a, b) ==
                    (__builtin_add_overflow(a, b, &exact) ? SIZE_MAX : exact));
        assert_true(mcl_size_mul(a, b) ==
                    (__builtin_mul_overflow(a, b, &exact) ? SIZE_MAX : exact));
    }
}

static void rounding_gives_the_next_multiple_or_saturates(void **state) {
    (void)state;
    uint64_t seed = 2;
    for (int i = 0; i < 100000; i++) {
        const size_t size = random_size(&seed), step = mcl_size_max(random_size(&seed), 1);
        const size_t gap = (step - size % step) % step;
        assert_true(mcl_size_round_up(size, step) ==
                    (gap > SIZE_MAX - size ? SIZE_MAX : size + gap));
    }
    assert_true(mcl_size_div_up(SIZE_MAX, 2) == SIZE_MAX / 2 + 1);
}

static void versions_pack_as_opencl_packs_them(void **state) {
    (void)state;
    assert_int_equal(MCL_VERSION(2, 1, 7), CL_MAKE_VERSION(2, 1, 7));
    assert_true(MCL_VERSION(1, 10, 0) > MCL_VERSION(1, 2, 99));
}

static void every_half_has_its_value(void **state) {
    (void)state;
    for (int bits = 0; bits <= UINT16_MAX; bits++) {
        const int exponent = bits >> 10 & 31, fraction = bits & 1023;
        const float value = mcl_half_to_float((cl_half)bits);
        assert_int_equal(signbit(value) != 0, bits >> 15);
        if (exponent == 31)
            assert_true(fraction ? isnan(value) : isinf(value));
        else if (exponent == 0)
            assert_true(fabsf(value) == ldexpf((float)fraction, -24));
        else
            assert_true(fabsf(value) == ldexpf((float)(1024 + fraction), exponent - 25));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sums_and_products_saturate),
        cmocka_unit_test(rounding_gives_the_next_multiple_or_saturates),
        cmocka_unit_test(versions_pack_as_opencl_packs_them),
        cmocka_unit_test(every_half_has_its_value),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

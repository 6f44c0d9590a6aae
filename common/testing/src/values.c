#include "internal.h"

#include <float.h>
#include <malicl/half.h>

static const struct {
    size_t size;
    bool is_signed;
} types[] = {
    [MCL_TEST_INT] = {4, true},    [MCL_TEST_UINT] = {4, false},  [MCL_TEST_CHAR] = {1, true},
    [MCL_TEST_UCHAR] = {1, false}, [MCL_TEST_SHORT] = {2, true},  [MCL_TEST_USHORT] = {2, false},
    [MCL_TEST_LONG] = {8, true},   [MCL_TEST_ULONG] = {8, false}, [MCL_TEST_FLOAT] = {4, true},
    [MCL_TEST_DOUBLE] = {8, true}, [MCL_TEST_HALF] = {2, true},
};

size_t mcl_test_type_size(mcl_test_type type) {
    return (size_t)type < MCL_COUNT(types) ? types[type].size : 0;
}

bool mcl_test_type_is_float(mcl_test_type type) {
    return type == MCL_TEST_FLOAT || type == MCL_TEST_DOUBLE || type == MCL_TEST_HALF;
}

/* Integers move through their low bytes. */
_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the host must be little-endian");

int64_t mcl_test_load_int(mcl_test_type type, const void *values, size_t index) {
    const size_t size = types[type].size;
    const uint64_t sign = types[type].is_signed ? UINT64_C(1) << (size * 8 - 1) : 0;
    uint64_t bits = 0;
    memcpy(&bits, (const char *)values + index * size, size);
    return (int64_t)((bits ^ sign) - sign);
}

double mcl_test_load_float(mcl_test_type type, const void *values, size_t index) {
    if (type == MCL_TEST_HALF)
        return mcl_half_to_float(((const cl_half *)values)[index]);
    return type == MCL_TEST_FLOAT ? ((const float *)values)[index]
                                  : ((const double *)values)[index];
}

/* SplitMix64 */
uint64_t mcl_test_random(uint64_t *state) {
    uint64_t mixed = *state += UINT64_C(0x9e3779b97f4a7c15);
    mixed = (mixed ^ (mixed >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    mixed = (mixed ^ (mixed >> 27)) * UINT64_C(0x94d049bb133111eb);
    return mixed ^ (mixed >> 31);
}

static bool can_hold(mcl_test_type type, double value) {
    if (mcl_test_type_is_float(type))
        return fabs(value) <= (type == MCL_TEST_HALF    ? CL_HALF_MAX
                               : type == MCL_TEST_FLOAT ? FLT_MAX
                                                        : DBL_MAX);
    const double end = ldexp(1, (int)types[type].size * 8 - types[type].is_signed);
    return value == floor(value) && value < end && value >= (types[type].is_signed ? -end : 0);
}

static void fill_floats(uint64_t *state, mcl_test_type type, double low, double high, void *values,
                        size_t count) {
    for (size_t i = 0; i < count; i++) {
        const double part = ldexp((double)(mcl_test_random(state) >> 11), -53);
        const double value = fmin(fmax(low * (1 - part) + high * part, low), high);
        if (type == MCL_TEST_HALF)
            ((cl_half *)values)[i] = cl_half_from_float((float)value, CL_HALF_RTE);
        else if (type == MCL_TEST_FLOAT)
            ((float *)values)[i] = (float)value;
        else
            ((double *)values)[i] = value;
    }
}

static uint64_t bits_of(double whole) {
    return whole < 0 ? (uint64_t)(int64_t)whole : (uint64_t)whole;
}

cl_int mcl_test_random_fill(uint64_t *state, mcl_test_type type, double low, double high,
                            void *values, size_t count) {
    const size_t size = mcl_test_type_size(type);
    const bool unbounded = low == 0 && high == 0;
    if (size == 0)
        return MCL_FAIL(CL_INVALID_VALUE, "%d is not an mcl_test_type", (int)type);
    if (!can_hold(type, low) || !can_hold(type, high) || low > high)
        return MCL_FAIL(CL_INVALID_VALUE, "%g to %g is not a range of the type's values", low,
                        high);
    if (mcl_test_type_is_float(type)) {
        fill_floats(state, type, unbounded ? -1 : low, unbounded ? 1 : high, values, count);
        return CL_SUCCESS;
    }
    for (size_t i = 0; i < count; i++) {
        uint64_t bits = mcl_test_random(state);
        if (!unbounded)
            bits = bits_of(low) + bits % (bits_of(high) - bits_of(low) + 1);
        memcpy((char *)values + i * size, &bits, size);
    }
    return CL_SUCCESS;
}

static double ulps(double actual, double exact, int digits, int least_exponent) {
    if (actual == exact || (isnan(actual) && isnan(exact)))
        return 0;
    if (!isfinite(actual) || !isfinite(exact))
        return INFINITY;
    int exponent = least_exponent; /* below it, the spacing shrinks no further */
    if (exact != 0)
        frexp(exact, &exponent);
    return ldexp(fabs(actual - exact),
                 digits - (exponent > least_exponent ? exponent : least_exponent));
}

double mcl_test_ulps_half(cl_half actual, double exact) {
    const double value = mcl_half_to_float(actual);
    const double overflow = CL_HALF_MAX + 16; /* from here on, a value rounds to infinity */
    if (isinf(value) && (value > 0 ? exact >= overflow : exact <= -overflow))
        return 0;
    return ulps(value, exact, CL_HALF_MANT_DIG, CL_HALF_MIN_EXP);
}

double mcl_test_ulps_float(float actual, double exact) {
    if (isinf(actual) && actual == (float)exact) /* it overflowed, as it should */
        return 0;
    return ulps(actual, exact, FLT_MANT_DIG, FLT_MIN_EXP);
}

double mcl_test_ulps_double(double actual, double exact) {
    return ulps(actual, exact, DBL_MANT_DIG, DBL_MIN_EXP);
}

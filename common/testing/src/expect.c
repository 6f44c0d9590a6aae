#include "internal.h"

typedef struct value_text {
    char text[32];
} value_text;

static value_text int_text(mcl_test_type type, int64_t value) {
    value_text out;
    if (type == MCL_TEST_ULONG)
        snprintf(out.text, sizeof out.text, "%" PRIu64, (uint64_t)value);
    else
        snprintf(out.text, sizeof out.text, "%" PRId64, value);
    return out;
}

static value_text float_text(mcl_test_type type, double value) {
    value_text out;
    snprintf(out.text, sizeof out.text, "%.*g", mcl_test_type_size(type) < 8 ? 9 : 17, value);
    return out;
}

static value_text result_text(const mcl_test_state *state, size_t index) {
    const mcl_test_type type = state->test->type;
    return mcl_test_type_is_float(type)
               ? float_text(type, mcl_test_load_float(type, state->results, index))
               : int_text(type, mcl_test_load_int(type, state->results, index));
}

static bool is_unwritten(const mcl_test_state *state, size_t index) {
    return mcl_test_is_poison(state->test->type, state->results, index);
}

static cl_int mismatch(const mcl_test_state *state, size_t index, const char *expected) {
    return MCL_FAIL(MCL_ERROR_WRONG_RESULT, "results[%zu]: expected %s, got %s%s", index, expected,
                    result_text(state, index).text,
                    is_unwritten(state, index) ? " (the poison: never written)" : "");
}

static cl_int require_result(const mcl_test_state *state, size_t index) {
    if (!state->results || index >= state->count)
        return MCL_FAIL(CL_INVALID_VALUE, "there is no result %zu to check, of %zu", index,
                        state->results ? state->count : 0);
    return CL_SUCCESS;
}

static cl_int too_far(const mcl_test_state *state, size_t index, const char *expected,
                      double distance, double tolerance) {
    const cl_int status = mismatch(state, index, expected);
    return MCL_FAIL(status, "%s: off by %.9g, where the tolerance is %g", mcl_error_message(),
                    distance, tolerance);
}

/* In integers, since a double cannot tell large neighbours apart. */
static uint64_t int_distance(mcl_test_type type, int64_t a, int64_t b) {
    const bool a_is_less = type == MCL_TEST_ULONG ? (uint64_t)a < (uint64_t)b : a < b;
    return a_is_less ? (uint64_t)b - (uint64_t)a : (uint64_t)a - (uint64_t)b;
}

cl_int mcl_test_expect_int(const mcl_test_state *state, size_t index, int64_t expected) {
    const mcl_test_type type = state->test->type;
    const double tolerance = state->test->tolerance;
    MCL_TRY(require_result(state, index));
    if (mcl_test_type_is_float(type))
        return MCL_FAIL(CL_INVALID_VALUE, "the results are floats: use mcl_test_expect_float");
    const double distance =
        (double)int_distance(type, mcl_test_load_int(type, state->results, index), expected);
    if (distance <= tolerance)
        return CL_SUCCESS;
    const value_text wanted = int_text(type, expected);
    return tolerance > 0 ? too_far(state, index, wanted.text, distance, tolerance)
                         : mismatch(state, index, wanted.text);
}

static double ulps_of_result(const mcl_test_state *state, size_t index, double expected) {
    switch (state->test->type) {
    case MCL_TEST_HALF:
        return mcl_test_ulps_half(((const cl_half *)state->results)[index], expected);
    case MCL_TEST_FLOAT:
        return mcl_test_ulps_float(((const float *)state->results)[index], expected);
    default:
        return mcl_test_ulps_double(((const double *)state->results)[index], expected);
    }
}

cl_int mcl_test_expect_float(const mcl_test_state *state, size_t index, double expected) {
    const mcl_test_type type = state->test->type;
    MCL_TRY(require_result(state, index));
    if (!mcl_test_type_is_float(type))
        return MCL_FAIL(CL_INVALID_VALUE, "the results are integers: set the case's `type`");
    if (is_unwritten(state, index)) /* it would pass for an expected NaN */
        return mismatch(state, index, float_text(type, expected).text);

    const double error = ulps_of_result(state, index, expected);
    const double allowed = state->test->ulps > 0 ? state->test->ulps : 0.5;
    if (error <= allowed)
        return CL_SUCCESS;
    const cl_int status = state->test->tolerance > 0
                              ? mcl_test_expect_near(state, index, expected, state->test->tolerance)
                              : mismatch(state, index, float_text(type, expected).text);
    if (status == CL_SUCCESS)
        return status;
    return MCL_FAIL(status, "%s%s off by %.3g ULPs, where %g are allowed", mcl_error_message(),
                    state->test->tolerance > 0 ? ", and" : ":", error, allowed);
}

cl_int mcl_test_expect_near(const mcl_test_state *state, size_t index, double expected,
                            double tolerance) {
    const mcl_test_type type = state->test->type;
    MCL_TRY(require_result(state, index));
    double actual;
    if (!mcl_test_type_is_float(type)) {
        const int64_t whole = mcl_test_load_int(type, state->results, index);
        actual = type == MCL_TEST_ULONG ? (double)(uint64_t)whole : (double)whole;
    } else if (is_unwritten(state, index)) {
        return mismatch(state, index, float_text(type, expected).text);
    } else {
        actual = mcl_test_load_float(type, state->results, index);
    }
    if (actual == expected || (isnan(actual) && isnan(expected)) ||
        fabs(actual - expected) <= tolerance)
        return CL_SUCCESS;
    return too_far(state, index, float_text(type, expected).text, fabs(actual - expected),
                   tolerance);
}

cl_int mcl_test_expect_unwritten(const mcl_test_state *state, size_t index) {
    MCL_TRY(require_result(state, index));
    if (state->test->zeroed)
        return MCL_FAIL(CL_INVALID_VALUE, "zeroed results do not show what was written");
    return is_unwritten(state, index) ? CL_SUCCESS : mismatch(state, index, "no write");
}

cl_int mcl_test_expect_all(const mcl_test_state *state, const void *expected) {
    const mcl_test_type type = state->test->type;
    for (size_t i = 0; i < state->count; i++)
        MCL_TRY(mcl_test_type_is_float(type)
                    ? mcl_test_expect_float(state, i, mcl_test_load_float(type, expected, i))
                    : mcl_test_expect_int(state, i, mcl_test_load_int(type, expected, i)));
    return CL_SUCCESS;
}

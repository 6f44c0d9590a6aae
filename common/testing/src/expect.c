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
    snprintf(out.text, sizeof out.text, "%.*g", type == MCL_TEST_FLOAT ? 9 : 17, value);
    return out;
}

static value_text result_text(const mcl_test_state *state, size_t index) {
    const mcl_test_type type = state->test->type;
    return mcl_test_type_is_float(type)
               ? float_text(type, mcl_test_load_float(type, state->results, index))
               : int_text(type, mcl_test_load_int(type, state->results, index));
}

static bool is_unwritten(const mcl_test_state *state, size_t index) {
    const size_t size = mcl_test_type_size(state->test->type);
    return mcl_test_is_poison(state->results, index * size, size);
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

cl_int mcl_test_expect_int(const mcl_test_state *state, size_t index, int64_t expected) {
    const mcl_test_type type = state->test->type;
    MCL_TRY(require_result(state, index));
    if (mcl_test_type_is_float(type))
        return MCL_FAIL(CL_INVALID_VALUE, "the results are floats: use mcl_test_expect_float");
    if (mcl_test_load_int(type, state->results, index) == expected)
        return CL_SUCCESS;
    return mismatch(state, index, int_text(type, expected).text);
}

cl_int mcl_test_expect_float(const mcl_test_state *state, size_t index, double expected) {
    const mcl_test_type type = state->test->type;
    MCL_TRY(require_result(state, index));
    if (!mcl_test_type_is_float(type))
        return MCL_FAIL(CL_INVALID_VALUE, "the results are integers: set the case's `type`");
    if (is_unwritten(state, index)) /* it would pass for an expected NaN */
        return mismatch(state, index, float_text(type, expected).text);

    const double actual = mcl_test_load_float(type, state->results, index);
    const double error = type == MCL_TEST_FLOAT ? mcl_test_ulps_float((float)actual, expected)
                                                : mcl_test_ulps_double(actual, expected);
    const double allowed = state->test->ulps > 0 ? state->test->ulps : 0.5;
    if (error <= allowed)
        return CL_SUCCESS;
    const cl_int status = mismatch(state, index, float_text(type, expected).text);
    return MCL_FAIL(status, "%s: off by %.3g ULPs, where %g are allowed", mcl_error_message(),
                    error, allowed);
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

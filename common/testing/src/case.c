#include "internal.h"

static cl_int require(bool needed, bool present, const char *feature) {
    if (needed && !present)
        return MCL_FAIL(MCL_ERROR_UNSUPPORTED, "the device lacks %s", feature);
    return CL_SUCCESS;
}

/* Sets `*language` to the compiler option that the needs call for, if any. */
static cl_int meet_needs(mcl_runtime *rt, const mcl_test_case *test, const char **language) {
    const mcl_test_needs *needs = &test->needs;
    if (rt->device.version < needs->version)
        return MCL_FAIL(MCL_ERROR_UNSUPPORTED, "the device lacks OpenCL %u.%u",
                        CL_VERSION_MAJOR(needs->version), CL_VERSION_MINOR(needs->version));
    MCL_TRY(require(needs->images, rt->device.images, "images"));
    MCL_TRY(require(needs->fp16, rt->device.fp16, "fp16"));
    MCL_TRY(require(needs->fp64 || test->type == MCL_TEST_DOUBLE, rt->device.fp64, "fp64"));
    if (needs->extension)
        MCL_TRY(mcl_extension_require(rt->device.id, needs->extension, 0));
    if (!needs->device_enqueue)
        return CL_SUCCESS;
    mcl_device_enqueue_info info;
    MCL_TRY(mcl_device_enqueue_query(&rt->device, &info));
    if (!test->options || !strstr(test->options, "-cl-std="))
        *language = info.options;
    return mcl_device_queue_create(rt, NULL, NULL);
}

/* The parts in one string that `scope` owns, each ending in `end`. NULL if memory ran out. */
static const char *join(mcl_scope *scope, const char *const *parts, size_t count, char end) {
    size_t size = 1;
    for (size_t i = 0; i < count && parts[i]; i++)
        size = mcl_size_add(size, strlen(parts[i]) + 1);
    char *text = mcl_scope_alloc(scope, size, 1), *at = text;
    for (size_t i = 0; text && i < count && parts[i]; i++) {
        const size_t length = strlen(parts[i]);
        memcpy(at, parts[i], length + 1);
        at += length;
        if (length == 0 || at[-1] != end)
            *at++ = end;
    }
    return text;
}

static cl_int build(mcl_runtime *rt, const mcl_test_case *test, cl_kernel *kernel) {
    const char *language = NULL;
    MCL_TRY(meet_needs(rt, test, &language));
    mcl_kernel_desc desc = {.name = test->kernel, .source = test->source, .options = test->options};
    if (test->lines)
        desc.source =
            join(rt->scope, test->lines, test->line_count ? test->line_count : SIZE_MAX, '\n');
    if (language)
        desc.options = join(rt->scope, (const char *[]){language, test->options}, 2, ' ');
    if (!desc.source || (language && !desc.options))
        return CL_OUT_OF_HOST_MEMORY;
    return mcl_kernel_create(rt, &desc, kernel);
}

cl_int mcl_test_add_arg(mcl_test_state *state, mcl_arg arg) {
    return mcl_test_args_append(state->args, &arg, 1);
}

static cl_int add_input(mcl_test_state *state, size_t index) {
    const mcl_test_input *input = &state->test->inputs[index];
    const size_t size = mcl_test_type_size(input->type);
    state->inputs[index] = input->data;
    if (!input->data) {
        void *values = mcl_scope_alloc(state->rt->scope, input->count, size);
        if (!values)
            return CL_OUT_OF_HOST_MEMORY;
        MCL_TRY(mcl_test_random_fill(&state->random, input->type, input->low, input->high, values,
                                     input->count));
        state->inputs[index] = values;
    }
    const mcl_buffer_desc desc = {.size = mcl_size_mul(input->count, size),
                                  .data = state->inputs[index]};
    cl_mem buffer;
    MCL_TRY(mcl_buffer_create(state->rt, &desc, &buffer));
    return mcl_test_add_arg(state, mcl_arg_mem(buffer));
}

static cl_int check_row(const mcl_test_case *test) {
    if (!test->source == !test->lines)
        return MCL_FAIL(CL_INVALID_VALUE, "a case needs either `source` or `lines`");
    if (!test->check && !test->expected)
        return MCL_FAIL(CL_INVALID_VALUE, "a case needs `check` or `expected`");
    if (mcl_test_type_size(test->type) == 0)
        return MCL_FAIL(CL_INVALID_VALUE, "%d is not an mcl_test_type", (int)test->type);
    if (!(test->tolerance >= 0))
        return MCL_FAIL(CL_INVALID_VALUE, "a tolerance must be 0 or more, not %g", test->tolerance);
    if (test->ulps != 0 && !(test->ulps > 0 && mcl_test_type_is_float(test->type)))
        return MCL_FAIL(CL_INVALID_VALUE,
                        "`ulps` is a number above 0, and only for a float `type`");
    if (test->line_count && !test->lines)
        return MCL_FAIL(CL_INVALID_VALUE, "`line_count` needs `lines`");
    for (size_t i = 0; i < MCL_TEST_MAX_INPUTS; i++) {
        const mcl_test_input *input = &test->inputs[i];
        if (i > 0 && input->count && !input[-1].count)
            return MCL_FAIL(CL_INVALID_VALUE, "input %zu has no `count`, and so ends the list",
                            i - 1);
        if (input->data && (input->low != 0 || input->high != 0))
            return MCL_FAIL(CL_INVALID_VALUE, "input %zu has `data`, and so takes no range", i);
    }
    return CL_SUCCESS;
}

static cl_int launch(mcl_test_state *state, cl_kernel kernel) {
    const mcl_test_case *test = state->test;
    mcl_launch_desc desc = {.guards_tail = test->guards_tail};
    size_t items = 1;
    for (size_t d = 0; d < 3; d++) {
        desc.global[d] = mcl_size_max(test->global[d], 1);
        desc.local[d] = test->local[d];
        desc.offset[d] = test->offset[d];
        if (d == 0 || test->global[d])
            desc.dimensions = (cl_uint)d + 1;
        items = mcl_size_mul(items, desc.global[d]);
    }
    state->count = test->count ? test->count : items;
    const size_t value_size = mcl_test_type_size(test->type);
    const mcl_test_results results = {
        .host = mcl_scope_alloc(state->rt->scope, state->count, value_size),
        .size = mcl_size_mul(state->count, value_size),
        .type = test->type,
        .arg = test->results_arg,
        .zeroed = test->zeroed,
    };
    if (!results.host)
        return CL_OUT_OF_HOST_MEMORY;
    MCL_TRY(mcl_test_launch_guarded(state->rt, kernel, &desc, &results, state->args));
    state->results = results.host;
    return CL_SUCCESS;
}

static cl_int run(mcl_test_state *state) {
    const mcl_test_case *test = state->test;
    cl_kernel kernel;
    MCL_TRY(check_row(test));
    MCL_TRY(build(state->rt, test, &kernel));
    for (size_t i = 0; i < MCL_TEST_MAX_INPUTS && test->inputs[i].count; i++)
        MCL_TRY(add_input(state, i));
    MCL_TRY(mcl_test_args_append(state->args, test->args, test->arg_count));
    if (test->prepare)
        MCL_TRY(test->prepare(state));
    MCL_TRY(launch(state, kernel));
    if (test->expected)
        MCL_TRY(mcl_test_expect_all(state, test->expected));
    mcl_error_set("the check function failed"); /* for one that leaves no message */
    return test->check ? test->check(state) : CL_SUCCESS;
}

cl_int mcl_test_case_run(mcl_runtime *rt, const mcl_test_case *test) {
    mcl_test_args args = {0};
    mcl_test_state state = {.test = test, .random = test->seed, .args = &args};
    MCL_TRY(mcl_runtime_nest(rt, &state.rt));
    const cl_int status = run(&state);
    mcl_runtime_destroy(state.rt);
    if (status == MCL_ERROR_WRONG_RESULT)
        return MCL_FAIL(status, "kernel %s: %s", test->kernel, mcl_error_message());
    return status;
}

/* The results are a sub-buffer, in the middle of a buffer whose two ends are the guard zones. */
#include "internal.h"

enum {
    LEAST_GUARD_SIZE = 4096
};

/* The poison is a NaN as a float and as a double, and no likely integer. The guards differ from it,
 * so that copying unwritten results over them shows too. */
static const unsigned char poison[] = {0xA5, 0xC3, 0xF5, 0x7F};
static const unsigned char guard[] = {0xDB, 0x96, 0xFA, 0xFF};

/* Only the poison's upper two bytes are a NaN as a half. */
static unsigned char poison_at(mcl_test_type type, size_t offset) {
    return poison[type == MCL_TEST_HALF ? 2 + offset % 2 : offset % sizeof poison];
}

bool mcl_test_is_poison(mcl_test_type type, const void *results, size_t index) {
    const size_t size = mcl_test_type_size(type);
    for (size_t i = index * size; i < (index + 1) * size; i++)
        if (((const unsigned char *)results)[i] != poison_at(type, i))
            return false;
    return true;
}

static cl_int query_guard_size(cl_device_id device, size_t *size) {
    cl_uint bits;
    MCL_TRY_CL(clGetDeviceInfo(device, CL_DEVICE_MEM_BASE_ADDR_ALIGN, sizeof bits, &bits, NULL));
    *size = mcl_size_max(bits / 8, LEAST_GUARD_SIZE);
    return CL_SUCCESS;
}

static cl_int make_buffers(mcl_runtime *rt, const mcl_test_results *results, size_t guard_size,
                           cl_mem *whole, cl_mem *middle) {
    const size_t size = mcl_size_add(results->size, 2 * guard_size);
    mcl_mapping mapping;
    MCL_TRY(mcl_buffer_create(rt, &(mcl_buffer_desc){.size = size}, whole));
    MCL_TRY(mcl_map(rt, *whole, CL_MAP_WRITE_INVALIDATE_REGION, &mapping));
    unsigned char *bytes = mapping.data;
    for (size_t i = 0; i < size; i++)
        bytes[i] = guard[i % sizeof guard];
    for (size_t i = 0; i < results->size; i++)
        bytes[guard_size + i] = results->zeroed ? 0 : poison_at(results->type, i);
    MCL_TRY(mcl_unmap(rt, &mapping));

    const cl_buffer_region region = {guard_size, mcl_size_max(results->size, 1)};
    cl_int status;
    *middle = clCreateSubBuffer(*whole, 0, CL_BUFFER_CREATE_TYPE_REGION, &region, &status);
    MCL_TRY(mcl_error_check(status, "clCreateSubBuffer"));
    return mcl_scope_own_mem(rt->scope, *middle);
}

static cl_int check_guards(const unsigned char *bytes, const mcl_test_results *results,
                           size_t guard_size) {
    const size_t unit = mcl_test_type_size(results->type), end = guard_size + results->size;
    const char *what = unit == 1 ? "byte" : "index";
    for (size_t i = 0; i < guard_size; i++) {
        if (bytes[i] != guard[i % sizeof guard])
            return MCL_FAIL(MCL_ERROR_WRONG_RESULT, "wrote before the results, at %s -%zu", what,
                            mcl_size_div_up(guard_size - i, unit));
    }
    for (size_t i = end; i < end + guard_size; i++) {
        if (bytes[i] != guard[i % sizeof guard])
            return MCL_FAIL(MCL_ERROR_WRONG_RESULT, "wrote past the results, at %s %zu of %zu",
                            what, (i - guard_size) / unit, results->size / unit);
    }
    return CL_SUCCESS;
}

cl_int mcl_test_args_append(mcl_test_args *list, const mcl_arg *args, size_t count) {
    if (count >= MCL_TEST_MAX_ARGS - list->count) /* one place is kept for the results */
        return MCL_FAIL(MCL_ERROR_TOO_LARGE, "a test has at most %d arguments", MCL_TEST_MAX_ARGS);
    for (size_t i = 0; i < count; i++)
        list->items[list->count++] = args[i];
    return CL_SUCCESS;
}

/* Waits on the kernel's own event: only that tells of a fault, or of a child kernel's. */
static cl_int launch_and_wait(mcl_runtime *rt, cl_kernel kernel, mcl_launch_desc launch,
                              const mcl_arg *args, size_t arg_count) {
    cl_event own;
    if (!launch.event)
        launch.event = &own;
    MCL_TRY_CL(clFinish(rt->queue)); /* the queue may be out of order */
    MCL_TRY(mcl_launch(rt, kernel, &launch, args, arg_count));
    if (launch.event == &own)
        MCL_TRY(mcl_scope_own_event(rt->scope, own));
    return mcl_error_check(clWaitForEvents(1, launch.event), "clWaitForEvents");
}

cl_int mcl_test_launch_guarded(mcl_runtime *rt, cl_kernel kernel, const mcl_launch_desc *launch,
                               const mcl_test_results *results, const mcl_test_args *args) {
    if (results->arg > args->count)
        return MCL_FAIL(CL_INVALID_ARG_INDEX, "results_arg is %zu, but there are %zu arguments",
                        results->arg, args->count + 1);
    size_t guard_size;
    cl_mem whole, middle;
    MCL_TRY(query_guard_size(rt->device.id, &guard_size));
    MCL_TRY(make_buffers(rt, results, guard_size, &whole, &middle));

    mcl_arg all[MCL_TEST_MAX_ARGS];
    for (size_t i = 0; i < args->count; i++)
        all[i < results->arg ? i : i + 1] = args->items[i];
    all[results->arg] = mcl_arg_mem(middle);
    MCL_TRY(launch_and_wait(rt, kernel, *launch, all, args->count + 1));

    mcl_mapping mapping;
    MCL_TRY(mcl_map(rt, whole, CL_MAP_READ, &mapping));
    if (results->size)
        memcpy(results->host, (const char *)mapping.data + guard_size, results->size);
    return check_guards(mapping.data, results, guard_size);
}

static cl_int build_and_run(mcl_runtime *rt, const mcl_kernel_desc *desc,
                            const mcl_launch_desc *launch, const mcl_test_results *results,
                            const mcl_test_args *args) {
    cl_kernel kernel;
    MCL_TRY(mcl_kernel_create(rt, desc, &kernel));
    const cl_int status = mcl_test_launch_guarded(rt, kernel, launch, results, args);
    if (status == MCL_ERROR_WRONG_RESULT)
        return MCL_FAIL(status, "kernel %s: %s", desc->name, mcl_error_message());
    return status;
}

cl_int mcl_test_run_range(mcl_runtime *rt, const mcl_kernel_desc *kernel,
                          const mcl_launch_desc *launch, void *results, size_t size,
                          const mcl_arg *args, size_t arg_count) {
    const mcl_test_results bytes = {.host = results, .size = size, .type = MCL_TEST_UCHAR};
    mcl_test_args list = {0};
    mcl_runtime *nested;
    MCL_TRY(mcl_test_args_append(&list, args, arg_count));
    MCL_TRY(mcl_runtime_nest(rt, &nested));
    const cl_int status = build_and_run(nested, kernel, launch, &bytes, &list);
    mcl_runtime_destroy(nested);
    return status;
}

cl_int mcl_test_run_args(mcl_runtime *rt, const mcl_kernel_desc *kernel, void *results, size_t size,
                         const mcl_arg *args, size_t arg_count) {
    const mcl_launch_desc one = {.global = {1}};
    return mcl_test_run_range(rt, kernel, &one, results, size, args, arg_count);
}

cl_int mcl_test_run_single(mcl_runtime *rt, const mcl_kernel_desc *kernel, void *results,
                           size_t size) {
    return mcl_test_run_args(rt, kernel, results, size, NULL, 0);
}

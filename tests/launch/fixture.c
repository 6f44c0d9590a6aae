#include "fixture.h"
#include "fixture.cl.h"

cl_kernel fixture_kernel(mcl_runtime *rt, const char *name) {
    cl_kernel kernel;
    assert_ok(
        mcl_kernel_create(rt, &(mcl_kernel_desc){.source = fixture_cl, .name = name}, &kernel));
    return kernel;
}

cl_mem fixture_zeros(mcl_runtime *rt, size_t count) {
    cl_mem buffer;
    void *zeros = mcl_scope_alloc(rt->scope, count, sizeof(cl_uint));
    const mcl_buffer_desc desc = {.size = count * sizeof(cl_uint), .data = zeros};
    assert_ok(mcl_buffer_create(rt, &desc, &buffer));
    return buffer;
}

cl_uint fixture_read(const mcl_runtime *rt, cl_mem buffer, size_t index) {
    cl_uint value;
    assert_ok(clEnqueueReadBuffer(rt->queue, buffer, CL_TRUE, index * sizeof value, sizeof value,
                                  &value, 0, NULL, NULL));
    return value;
}

cl_uint fixture_references(cl_mem buffer) {
    cl_uint count;
    assert_ok(clGetMemObjectInfo(buffer, CL_MEM_REFERENCE_COUNT, sizeof count, &count, NULL));
    return count;
}

cl_int fixture_status(cl_event event) {
    cl_int status;
    assert_ok(
        clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL));
    return status;
}

void assert_covers(mcl_runtime *rt, cl_kernel visit, const mcl_launch_desc *desc) {
    const uint64_t threads[] = {desc->threads.x, desc->threads.y, desc->threads.z};
    const uint64_t blocks[] = {desc->blocks.x, desc->blocks.y, desc->blocks.z};
    cl_uint4 size = {{0}}, offset = {{0}};
    size_t count = 1;
    for (size_t d = 0; d < 3; d++) {
        size.s[d] = (cl_uint)mcl_size_max(desc->global[d] + (size_t)(threads[d] * blocks[d]), 1);
        offset.s[d] = (cl_uint)desc->offset[d];
        count *= size.s[d];
    }
    mcl_runtime *nested;
    mcl_mapping mapping;
    assert_ok(mcl_runtime_nest(rt, &nested));
    cl_mem cells = fixture_zeros(nested, count + 1);
    assert_ok(mcl_launch(rt, visit, desc,
                         MCL_ARGS(mcl_arg_mem(cells), mcl_arg_bytes(&size, sizeof size),
                                  mcl_arg_bytes(&offset, sizeof offset),
                                  mcl_arg_int(desc->guards_tail))));
    assert_ok(mcl_map(nested, cells, CL_MAP_READ, &mapping));
    const cl_uint *visits = mapping.data;
    for (size_t i = 0; i <= count && test_kernels_execute(); i++)
        assert_that(visits[i] == (i < count), "cell %zu of %ux%ux%u had %u visits", i, size.s[0],
                    size.s[1], size.s[2], visits[i]);
    mcl_runtime_destroy(nested);
}

/* Calls both routines. It is built as C and as C++, so its structs are zeroed by being static. */
#include <malicl/malicl.h>
#include <malicl/resize.h>
#include <malicl/sgemm.h>
#include <stdio.h>

static cl_int make_buffer(mcl_runtime *rt, const void *data, size_t size, cl_mem *buffer) {
    static mcl_buffer_desc desc;
    desc.data = data;
    desc.size = size;
    return mcl_buffer_create(rt, &desc, buffer);
}

static cl_int multiply(mcl_runtime *rt) {
    static const float a[] = {1, 2, 3, 4}, b[] = {5, 6, 7, 8};
    static mcl_sgemm_args args;
    args.m = args.n = args.k = 2;
    args.alpha = 1;
    MCL_TRY(make_buffer(rt, a, sizeof a, &args.a.buffer));
    MCL_TRY(make_buffer(rt, b, sizeof b, &args.b.buffer));
    MCL_TRY(make_buffer(rt, NULL, sizeof a, &args.c.buffer));

    mcl_sgemm_plan *plan;
    mcl_mapping mapping;
    MCL_TRY(mcl_sgemm_plan_create(rt, NULL, &plan));
    MCL_TRY(mcl_sgemm_enqueue(plan, &args));
    MCL_TRY(mcl_map(rt, args.c.buffer, CL_MAP_READ, &mapping));
    const float *c = (const float *)mapping.data;
    printf("%g %g %g %g\n", c[0], c[1], c[2], c[3]);
    return mcl_unmap(rt, &mapping);
}

static cl_int halve(mcl_runtime *rt) {
    static const unsigned char pixels[] = {10, 20, 100, 110, 30, 40, 120, 130};
    static mcl_resize_desc desc;
    static mcl_resize_args args;
    desc.src_width = 4;
    desc.src_height = desc.dst_width = 2;
    desc.dst_height = desc.channels = 1;
    desc.filter = MCL_RESIZE_BOX;
    desc.memory = MCL_RESIZE_BUFFERS;
    MCL_TRY(make_buffer(rt, pixels, sizeof pixels, &args.src));
    MCL_TRY(make_buffer(rt, NULL, 2, &args.dst));

    mcl_resize_plan *plan;
    mcl_mapping mapping;
    MCL_TRY(mcl_resize_plan_create(rt, &desc, &plan));
    MCL_TRY(mcl_resize_enqueue(plan, &args));
    MCL_TRY(mcl_map(rt, args.dst, CL_MAP_READ, &mapping));
    const unsigned char *half = (const unsigned char *)mapping.data;
    printf("%d %d\n", half[0], half[1]);
    return mcl_unmap(rt, &mapping);
}

int main(void) {
    mcl_runtime *rt;
    const bool failed = mcl_runtime_create(NULL, &rt) || multiply(rt) || halve(rt);
    if (failed)
        fprintf(stderr, "%s\n", mcl_error_message());
    mcl_runtime_destroy(rt);
    return failed;
}

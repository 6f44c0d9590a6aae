/* Times three ways to get a frame to the device and back, and says which to use here.
 *
 * For each way, the host fills a frame, a kernel inverts it, and the host checks the result.
 * Compare frame_by_copying with frame_by_mapping: the second fills the buffer itself. The buffers
 * are made with plain OpenCL, since their flags are the subject. */
#include "invert.cl.h"
#include "sample.h"

#include <stdlib.h>

enum {
    PAGE_BYTES = 4096,
    MAX_PIXELS = 1 << 28
};

typedef struct method {
    const char *name;
    cl_mem_flags flags;
    const char *advice;
} method;

/* In order of preference on Arm's driver, where only ALLOC_HOST_PTR is sure not to copy. */
static const method methods[] = {
    {"ALLOC_HOST_PTR", CL_MEM_ALLOC_HOST_PTR, "let the driver allocate, and map and unmap"},
    {"USE_HOST_PTR", CL_MEM_USE_HOST_PTR, "wrap page-aligned memory of yours, and map and unmap"},
    {"copy", 0, "keep buffers on the device, and write and read them"},
};

typedef struct stream {
    mcl_runtime *rt;
    const method *method;
    cl_kernel kernel;
    size_t count;                /* pixels, padded to whole vectors of four */
    cl_uint *host_in, *host_out; /* the program's own memory; NULL with ALLOC_HOST_PTR */
    cl_mem in, out;
    cl_uint frame;
    double kernel_ms;
} stream;

static size_t size[2] = {1920, 1080};

static cl_int make_buffer(stream *st, cl_mem_flags access, cl_uint **host, cl_mem *buffer) {
    const size_t bytes = st->count * sizeof(cl_uint);
    const cl_mem_flags flags = st->method->flags;
    if (flags != CL_MEM_ALLOC_HOST_PTR) {
        *host = aligned_alloc(PAGE_BYTES, mcl_size_round_up(bytes, PAGE_BYTES));
        if (!*host)
            return MCL_FAIL(CL_OUT_OF_HOST_MEMORY, "no memory for a frame of %zu bytes", bytes);
        MCL_TRY(mcl_scope_own(st->rt->scope, *host, free));
    }
    cl_int status;
    *buffer = clCreateBuffer(st->rt->context, access | flags, bytes,
                             flags == CL_MEM_USE_HOST_PTR ? *host : NULL, &status);
    MCL_TRY(mcl_error_check(status, "clCreateBuffer"));
    return mcl_scope_own_mem(st->rt->scope, *buffer);
}

/* The host's own writing and reading are timed too: some kinds of memory are slow for it. */
static void produce(cl_uint *pixels, size_t count, cl_uint frame) {
    for (size_t i = 0; i < count; i++)
        pixels[i] = (cl_uint)i + frame;
}

static bool consume(const cl_uint *pixels, size_t count, cl_uint frame) {
    cl_uint differences = 0;
    for (size_t i = 0; i < count; i++)
        differences |= pixels[i] ^ ~((cl_uint)i + frame);
    return differences == 0;
}

static cl_int invert(stream *st) {
    const mcl_launch_desc launch = {
        .global = {st->count / 4}, .guards_tail = true, .kernel_ms = &st->kernel_ms};
    return mcl_launch(
        st->rt, st->kernel, &launch,
        MCL_ARGS(mcl_arg_mem(st->in), mcl_arg_mem(st->out), mcl_arg_uint((cl_uint)st->count / 4)));
}

/* The usual way on a desktop GPU: fill your own array, copy it in, and copy the result out. */
static cl_int frame_by_copying(stream *st, bool *right) {
    const size_t bytes = st->count * sizeof(cl_uint);
    cl_command_queue queue = st->rt->queue;
    produce(st->host_in, st->count, st->frame);
    MCL_TRY_CL(clEnqueueWriteBuffer(queue, st->in, CL_TRUE, 0, bytes, st->host_in, 0, NULL, NULL));
    MCL_TRY(invert(st));
    MCL_TRY_CL(clEnqueueReadBuffer(queue, st->out, CL_TRUE, 0, bytes, st->host_out, 0, NULL, NULL));
    *right = consume(st->host_out, st->count, st->frame);
    return CL_SUCCESS;
}

/* The zero-copy way: a map lends the buffer to the host, and the unmap hands it back to the device.
 * USE_HOST_PTR needs the maps too, because between them the driver may be working on a copy. */
static cl_int frame_by_mapping(stream *st, bool *right) {
    mcl_mapping mapping;
    MCL_TRY(mcl_map(st->rt, st->in, CL_MAP_WRITE_INVALIDATE_REGION, &mapping));
    produce(mapping.data, st->count, st->frame);
    MCL_TRY(mcl_unmap(st->rt, &mapping));
    MCL_TRY(invert(st));
    MCL_TRY(mcl_map(st->rt, st->out, CL_MAP_READ, &mapping));
    *right = consume(mapping.data, st->count, st->frame);
    return mcl_unmap(st->rt, &mapping);
}

static cl_int next_frame(void *user) {
    stream *st = user;
    bool right;
    st->frame++;
    MCL_TRY(st->method->flags ? frame_by_mapping(st, &right) : frame_by_copying(st, &right));
    return right ? CL_SUCCESS
                 : MCL_FAIL(MCL_ERROR_WRONG_RESULT, "frame %u came back wrong with %s", st->frame,
                            st->method->name);
}

static cl_int time_method(sample *s, const method *m, cl_kernel kernel, double *frame_ms) {
    stream st = {.method = m, .kernel = kernel, .count = mcl_size_round_up(size[0] * size[1], 4)};
    MCL_TRY(mcl_runtime_nest(s->rt, &st.rt)); /* so that one method's memory is held at a time */
    MCL_TRY(make_buffer(&st, CL_MEM_READ_ONLY, &st.host_in, &st.in));
    MCL_TRY(make_buffer(&st, CL_MEM_WRITE_ONLY, &st.host_out, &st.out));
    MCL_TRY(sample_time(s, frame_ms, next_frame, &st));
    mcl_runtime_destroy(st.rt);

    report_row(s->out);
    report_text(s->out, "method", "%s", m->name);
    report_number(s->out, "frame_ms", *frame_ms);
    report_number(s->out, "kernel_ms", st.kernel_ms);
    s->kernel_ms += st.kernel_ms;
    return CL_SUCCESS;
}

static cl_int run(sample *s, void *settings) {
    (void)settings;
    const size_t most = mcl_size_min(MAX_PIXELS, s->rt->device.max_buffer_size / 16 * 4);
    if (mcl_size_mul(size[0], size[1]) > most)
        return MCL_FAIL(MCL_ERROR_TOO_LARGE, "%zux%zu is past the limit of %zu pixels", size[0],
                        size[1], most);
    cl_kernel kernel;
    const mcl_kernel_desc source = {.source = invert_cl, .name = "invert"};
    MCL_TRY(mcl_kernel_create(s->rt, &source, &kernel));

    double frame_ms[MCL_COUNT(methods)];
    size_t best = 0;
    report_bool(s->out, "unified_memory", s->rt->device.unified_memory);
    report_bool(s->out, "map_copies", mcl_map_copies(&s->rt->device));
    report_list_begin(s->out, "methods");
    for (size_t i = 0; i < MCL_COUNT(methods); i++) {
        MCL_TRY(time_method(s, &methods[i], kernel, &frame_ms[i]));
        if (frame_ms[i] < 0.9 * frame_ms[best]) /* a smaller lead than 10% is taken for noise */
            best = i;
    }
    report_list_end(s->out);
    report_text(s->out, "use", "%s", methods[best].name);
    report_text(s->out, "how", "%s", methods[best].advice);
    if (mcl_map_copies(&s->rt->device))
        report_text(s->out, "note", "this driver copies at every map, so no method is zero-copy");
    return CL_SUCCESS;
}

int main(int argc, char **argv) {
    const option_row options[] = {
        {"--size", "WxH", option_extent, size, "of an RGBA frame (default: 1920x1080)"},
        {0},
    };
    const sample_desc desc = {
        .name = "zero_copy",
        .summary = "Times copying, USE_HOST_PTR and ALLOC_HOST_PTR, and says which to use.",
        .options = options,
        .repeat = 21,
        .run = run,
    };
    return sample_main(argc, argv, &desc);
}

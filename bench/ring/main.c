/* One frame loop, written two ways: with mcl_map and with mcl_ring. The host
 * fills each frame and checks its result, and a kernel works on it in between. */
#define _GNU_SOURCE
#include "sample.h"
#include "stir.cl.h"

#include <stdlib.h>

enum {
    GROUP_BYTES = 64 * sizeof(cl_uint4),
    CHECK_STEP = 1021 /* the host checks one word in so many */
};

typedef struct settings {
    size_t size[2], frames, device_rounds, host_rounds;
} settings;

typedef struct loop {
    mcl_runtime *rt;
    cl_kernel kernel;
    size_t frames, bytes;
    cl_uint device_rounds, host_rounds;
    cl_mem input, output; /* for the loop that has no ring */
    mcl_ring *ring;
} loop;

static cl_uint stir(cl_uint word, cl_uint rounds) {
    for (cl_uint i = 0; i < rounds; i++)
        word = (word ^ (word >> 15)) * 2246822519U + 1;
    return word;
}

static void loop_fill(const loop *l, uint64_t number, cl_uint *words) {
    const size_t count = l->bytes / sizeof *words;
    for (size_t i = 0; i < count; i++)
        words[i] = stir((cl_uint)(i + number), l->host_rounds);
}

static cl_int loop_check(const loop *l, uint64_t number, const cl_uint *words) {
    for (size_t i = 0; i < l->bytes / sizeof *words; i += CHECK_STEP)
        if (words[i] != stir((cl_uint)(i + number), l->host_rounds + l->device_rounds))
            return MCL_FAIL(MCL_ERROR_WRONG_RESULT, "word %zu of frame %llu is wrong", i,
                            (unsigned long long)number);
    return CL_SUCCESS;
}

static cl_int launch(const loop *l, cl_mem input, cl_mem output, double *ms) {
    const mcl_launch_desc desc = {
        .global = {l->bytes / sizeof(cl_uint4)}, .local = {64}, .kernel_ms = ms};
    return mcl_launch(
        l->rt, l->kernel, &desc,
        MCL_ARGS(mcl_arg_mem(input), mcl_arg_mem(output), mcl_arg_uint(l->device_rounds)));
}

static cl_int loop_with_blocking_maps(loop *l) {
    for (size_t number = 0; number < l->frames; number++) {
        mcl_mapping mapping;
        MCL_TRY(mcl_map(l->rt, l->input, CL_MAP_WRITE_INVALIDATE_REGION, &mapping));
        loop_fill(l, number, mapping.data);
        MCL_TRY(mcl_unmap(l->rt, &mapping));
        MCL_TRY(launch(l, l->input, l->output, NULL));
        MCL_TRY(mcl_map(l->rt, l->output, CL_MAP_READ, &mapping));
        MCL_TRY(loop_check(l, number, mapping.data));
        MCL_TRY(mcl_unmap(l->rt, &mapping));
    }
    return CL_SUCCESS;
}

static cl_int process(const mcl_ring_frame *frame, void *user) {
    return launch(user, frame->input, frame->output, NULL);
}

static cl_int consume(const mcl_ring_frame *frame, void *user) {
    return loop_check(user, frame->number, frame->out.data);
}

static cl_int loop_with_the_ring(loop *l) {
    for (size_t i = 0; i < l->frames; i++) {
        const mcl_ring_frame *frame;
        MCL_TRY(mcl_ring_acquire(l->ring, &frame));
        loop_fill(l, frame->number, frame->in.data);
        MCL_TRY(mcl_ring_submit(l->ring));
    }
    return mcl_ring_drain(l->ring);
}

static cl_int prepare(loop *l) {
    MCL_TRY(mcl_kernel_create(l->rt, &(mcl_kernel_desc){.source = stir_cl, .name = "stir"},
                              &l->kernel));
    MCL_TRY(mcl_buffer_create(l->rt, &(mcl_buffer_desc){.size = l->bytes}, &l->input));
    MCL_TRY(mcl_buffer_create(l->rt, &(mcl_buffer_desc){.size = l->bytes}, &l->output));
    const mcl_ring_desc ring = {.input_size = l->bytes,
                                .output_size = l->bytes,
                                .process = process,
                                .consume = consume,
                                .user = l};
    return mcl_ring_create(l->rt, &ring, &l->ring);
}

static cl_int run(sample *s, void *user) {
    static const struct {
        const char *key;
        cl_int (*run)(loop *l);
    } ways[] = {{"blocking_ms", loop_with_blocking_maps}, {"ring_ms", loop_with_the_ring}};
    const settings *o = user;
    const size_t bytes = mcl_size_mul(mcl_size_mul(o->size[0], o->size[1]), 4);
    loop l = {.rt = s->rt,
              .frames = o->frames,
              .bytes = mcl_size_round_up(bytes, GROUP_BYTES),
              .device_rounds = (cl_uint)o->device_rounds,
              .host_rounds = (cl_uint)o->host_rounds};
    MCL_TRY(prepare(&l));
    const size_t runs = s->repeat + 1; /* the first warms up */
    double *times = mcl_scope_alloc(s->rt->scope, MCL_COUNT(ways) * runs, sizeof *times);
    if (!times)
        return CL_OUT_OF_HOST_MEMORY;

    /* The ways take turns, so that a change in the machine's speed touches all of them. */
    for (size_t i = 0; i < runs; i++) {
        for (size_t turn = 0; turn < MCL_COUNT(ways); turn++) {
            const size_t way = (turn + i) % MCL_COUNT(ways);
            const double start = mcl_clock_ms();
            MCL_TRY(ways[way].run(&l));
            MCL_TRY_CL(clFinish(s->rt->queue));
            times[way * runs + i] = (mcl_clock_ms() - start) / (double)l.frames;
        }
    }
    for (size_t way = 0; way < MCL_COUNT(ways); way++)
        report_number(s->out, ways[way].key, sample_median(&times[way * runs + 1], s->repeat));
    return launch(&l, l.input, l.output, &s->kernel_ms);
}

int main(int argc, char **argv) {
    settings o = {.size = {1920, 1080}, .frames = 30, .device_rounds = 12, .host_rounds = 6};
    const option_row options[] = {
        {"--size", "WxH", option_extent, o.size, "RGBA pixels in a frame (default: 1920x1080)"},
        {"--frames", "N", option_positive, &o.frames, "frames in a timed run (default: 30)"},
        {"--device-rounds", "N", option_size, &o.device_rounds, "the kernel's work (default: 12)"},
        {"--host-rounds", "N", option_size, &o.host_rounds, "the host's work (default: 6)"},
        {0},
    };
    /* On PoCL, one core stands for the GPU, so that another is free to be the host. */
    setenv("POCL_MAX_PTHREAD_COUNT", "1", 0);
    const sample_desc desc = {.name = "bench/ring",
                              .summary =
                                  "Times a frame of a loop with blocking maps, and with mcl_ring.",
                              .options = options,
                              .repeat = 9,
                              .settings = &o,
                              .run = run};
    return sample_main(argc, argv, &desc);
}

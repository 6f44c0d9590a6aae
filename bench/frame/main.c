/* Times malicl::frame on everyday work, beside the device's own copy and NPP. compare_frames.py
 * adds OpenCV. A time is the wall clock's, so it includes the host's share of a call. */
#include "frame_reference.h"
#include "npp.h"
#include "sample.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_CROPS = 64,
    GPU_CALLS = 50 /* between two waits, so that the wait is not what is timed */
};

typedef struct work {
    const char *name;
    size_t from[2], to[2];
    mcl_frame_plan_desc plan;
    mcl_frame_crop crop; /* without its rectangle */
    size_t boxes;        /* random rectangles, instead of the whole frame */
    bool npp;
} work;

static const double tilt[9] = {0.7, 0.12, -40, -0.05, 0.75, 10, 2e-5, 6e-5, 1};

/* clang-format off */
#define FULL_HD {1920, 1080}
#define UHD {3840, 2160}
#define UHD_8K {7680, 4320}
#define BYTES .type = MCL_FRAME_U8, .layout = MCL_FRAME_NHWC
#define RGBA .output = MCL_FRAME_TO_RGBA, BYTES
#define LETTERBOX .crop = {.fit = MCL_FRAME_LETTERBOX}
static const work works[] = {
    {"letterbox",      FULL_HD, {640, 640},  .plan = {0}, LETTERBOX, .npp = true},
    {"crops",          UHD,     {224, 224},  .plan = {0}, .boxes = MOST_CROPS, .npp = true},
    {"8k-rgba",        UHD_8K,  UHD_8K,      .plan = {RGBA}},
    {"letterbox-odd",  {2592, 1944}, {417, 417}, .plan = {0}, LETTERBOX},
    {"letterbox-u8",   FULL_HD, {640, 640},  .plan = {BYTES}, LETTERBOX},
    {"letterbox-f16",  FULL_HD, {640, 640},  .plan = {MCL_FRAME_I420, .type = MCL_FRAME_F16}, LETTERBOX},
    {"letterbox-nv15", UHD,     {640, 640},  .plan = {.format = MCL_FRAME_NV15}, LETTERBOX},
    {"crops-u8",       UHD,     {224, 224},  .plan = {BYTES}, .boxes = MOST_CROPS},
    {"crops-bgra",     UHD,     {224, 224},  .plan = {.format = MCL_FRAME_BGRA}, .boxes = MOST_CROPS},
    {"antialiased",    FULL_HD, {224, 224},  .plan = {.filter = MCL_FRAME_ANTIALIASED},
                       .crop = {.fit = MCL_FRAME_CENTRE_CROP, .short_side = 256}},
    {"crops-antialiased", UHD,  {224, 224},  .plan = {.filter = MCL_FRAME_ANTIALIASED}, .boxes = MOST_CROPS},
    {"turn",           UHD,     {2160, 3840}, .plan = {RGBA}, .crop = {.quarter_turns = 1}},
    {"warp",           UHD,     {2560, 1440}, .plan = {RGBA}, .crop = {.warp = tilt}},
    {"to-nv12",        UHD,     FULL_HD,     .plan = {.output = MCL_FRAME_TO_NV12}},
    {"yuyv-to-nv12",   UHD,     UHD,         .plan = {MCL_FRAME_YUYV, .output = MCL_FRAME_TO_NV12}},
    {"8k-i420-rgb",    UHD_8K,  UHD_8K,      .plan = {MCL_FRAME_I420, BYTES}},
    {"8k-yuyv-rgba",   UHD_8K,  UHD_8K,      .plan = {MCL_FRAME_YUYV, RGBA}},
    {"8k-p010-rgba",   UHD_8K,  UHD_8K,      .plan = {MCL_FRAME_P010, RGBA}},
    {"8k-nv15-rgba",   UHD_8K,  UHD_8K,      .plan = {MCL_FRAME_NV15, RGBA}},
    {"4k-f32",         UHD,     UHD,         .plan = {0}},
    {"4k-bgr-f16",     UHD,     UHD,         .plan = {MCL_FRAME_BGR, .type = MCL_FRAME_F16}},
};
/* clang-format on */

static const char *only[MCL_COUNT(works)];
static size_t only_count;

typedef struct job {
    mcl_runtime *rt;
    size_t calls;
    frame_reference_job reference;
    mcl_frame_plan *plan;
    mcl_frame_args args;
    mcl_frame_crop crops[MOST_CROPS];
    cl_mem dst, copy_from, copy_to;
    size_t src_size, dst_size;
    npp_chain *npp;
} job;

/* Waves with a little noise, on which libraries that round differently still nearly agree. */
static void paint(const mcl_frame_desc *frame, uint8_t *bytes, size_t size) {
    const size_t stride = frame->planes[0].stride;
    uint64_t seed = 1;
    for (size_t i = 0; i < size; i++) {
        const int wave = abs((int)((i % stride + i / stride * 2) / 8 % 200) - 100);
        const bool spare_bits = frame->format == MCL_FRAME_P010 && i % 2 == 0;
        bytes[i] = spare_bits ? 0 : (uint8_t)(76 + (unsigned)wave + sample_random(&seed) % 4);
    }
}

static cl_int make_source(const work *w, job *j) {
    mcl_frame_desc *desc = &j->reference.frame;
    *desc = (mcl_frame_desc){.format = w->plan.format, .width = w->from[0], .height = w->from[1]};
    MCL_TRY(mcl_frame_lay_out(desc, &j->src_size));
    uint8_t *bytes = mcl_scope_alloc(j->rt->scope, j->src_size, 1);
    if (!bytes)
        return CL_OUT_OF_HOST_MEMORY;
    paint(desc, bytes, j->src_size);
    j->reference.memory[0] = bytes;
    MCL_TRY(mcl_buffer_create(j->rt, &(mcl_buffer_desc){.size = j->src_size, .data = bytes},
                              &desc->planes[0].memory));
    mcl_frame *frame;
    MCL_TRY(mcl_frame_create(j->rt, desc, &frame));
    j->args.src = frame;
    return CL_SUCCESS;
}

static cl_int make_target(const work *w, job *j) {
    j->dst_size = j->args.crop_count * mcl_frame_entry_size(&w->plan, w->to[0], w->to[1]);
    MCL_TRY(mcl_buffer_create(j->rt, &(mcl_buffer_desc){.size = j->dst_size}, &j->dst));
    if (w->plan.output != MCL_FRAME_TO_NV12) {
        j->args.dst = j->dst;
        return CL_SUCCESS;
    }
    mcl_frame_desc *desc = &j->reference.dst_frame;
    *desc = (mcl_frame_desc){.width = w->to[0], .height = w->to[1], .planes = {{.memory = j->dst}}};
    MCL_TRY(mcl_frame_lay_out(desc, &j->dst_size));
    mcl_frame *frame;
    MCL_TRY(mcl_frame_create(j->rt, desc, &frame));
    j->args.dst_frame = frame;
    return CL_SUCCESS;
}

static cl_int make_job(const work *w, job *j) {
    j->args = (mcl_frame_args){.crops = j->crops,
                               .crop_count = mcl_size_max(w->boxes, 1),
                               .width = w->to[0],
                               .height = w->to[1]};
    uint64_t seed = 2;
    for (size_t i = 0; i < j->args.crop_count; i++) {
        mcl_frame_crop *crop = &j->crops[i];
        *crop = w->crop;
        crop->width = w->boxes ? 100 + sample_random(&seed) % 500 : w->from[0];
        crop->height = w->boxes ? 100 + sample_random(&seed) % 500 : w->from[1];
        crop->x = (ptrdiff_t)(sample_random(&seed) % (w->from[0] - crop->width + 1));
        crop->y = (ptrdiff_t)(sample_random(&seed) % (w->from[1] - crop->height + 1));
    }
    j->reference = (frame_reference_job){
        .plan = w->plan, .crop = j->crops[0], .width = w->to[0], .height = w->to[1]};
    memset(j->reference.plan.pad, 114, sizeof w->plan.pad);
    MCL_TRY(make_source(w, j));
    MCL_TRY(make_target(w, j));
    return mcl_frame_plan_create(j->rt, &j->reference.plan, &j->plan);
}

static cl_int enqueue_frames(void *user) {
    const job *j = user;
    for (size_t i = 0; i < j->calls; i++)
        MCL_TRY(mcl_frame_enqueue(j->plan, &j->args));
    return CL_SUCCESS;
}

/* A copy that reads and writes, in all, as many bytes as the frame and the output hold. */
static cl_int enqueue_copies(void *user) {
    const job *j = user;
    for (size_t i = 0; i < j->calls; i++)
        MCL_TRY_CL(clEnqueueCopyBuffer(j->rt->queue, j->copy_from, j->copy_to, 0, 0,
                                       (j->src_size + j->dst_size) / 2, 0, NULL, NULL));
    return CL_SUCCESS;
}

static cl_int run_npp(void *user) {
    const job *j = user;
    return npp_run(j->npp, j->calls);
}

static cl_int report_time(sample *s, const char *key, cl_int (*run)(void *), job *j, double *ms) {
    MCL_TRY(sample_time(s, ms, run, j));
    *ms /= (double)j->calls;
    report_number(s->out, key, *ms);
    return CL_SUCCESS;
}

static cl_int time_copy(sample *s, job *j, double ours_ms) {
    const size_t size = (j->src_size + j->dst_size) / 2;
    const cl_uchar byte = 0x5A;
    double ms;
    MCL_TRY(mcl_buffer_create(j->rt, &(mcl_buffer_desc){.size = size}, &j->copy_from));
    MCL_TRY(mcl_buffer_create(j->rt, &(mcl_buffer_desc){.size = size}, &j->copy_to));
    MCL_TRY_CL(clEnqueueFillBuffer(j->rt->queue, j->copy_from, &byte, 1, 0, size, 0, NULL, NULL));
    MCL_TRY(report_time(s, "copy_ms", enqueue_copies, j, &ms));
    report_number(s->out, "share_of_copy", ms / ours_ms);
    return CL_SUCCESS;
}

/* NPP's time counts only if its result is close to `ours`. */
static cl_int time_npp(sample *s, job *j, const float *ours) {
    const cl_int status =
        npp_open(j->rt, &j->reference.frame, j->reference.memory[0], &j->args, &j->npp);
    if (status == MCL_ERROR_UNSUPPORTED) {
        report_text(s->out, "npp_not_run", "%s", mcl_error_message());
        return CL_SUCCESS;
    }
    MCL_TRY(status);
    const size_t count = j->args.width * j->args.height;
    float *red = mcl_scope_alloc(j->rt->scope, count, sizeof *red);
    if (!red)
        return CL_OUT_OF_HOST_MEMORY;
    double ms, levels = 0;
    MCL_TRY(report_time(s, "npp_ms", run_npp, j, &ms));
    MCL_TRY(npp_read_red(j->npp, red));
    for (size_t i = 0; i < count; i++)
        levels += 255 * fabsf(red[i] - ours[i]) / (double)count;
    if (!(levels < 4))
        return MCL_FAIL(MCL_ERROR_WRONG_RESULT, "NPP differs by %g levels on average", levels);
    return CL_SUCCESS;
}

/* Checks about 5,000 pixels, spread over all the entries. */
static cl_int verify(const work *w, job *j, const uint8_t *output) {
    const size_t count = j->args.crop_count, step = (w->to[0] * w->to[1] * count / 5000) | 1;
    for (size_t i = 0; i < count; i++) {
        j->reference.crop = j->crops[i];
        const double error =
            frame_reference_error(&j->reference, output + i * (j->dst_size / count), step);
        if (!(error <= 1))
            return MCL_FAIL(MCL_ERROR_WRONG_RESULT, "%s is %g levels off", w->name, error);
    }
    return CL_SUCCESS;
}

/* compare_frames.py gives OpenCV the same rectangles. */
static void report_boxes(report *out, const job *j) {
    char text[MOST_CROPS * 24] = "";
    for (const mcl_frame_crop *c = j->crops; c < j->crops + j->args.crop_count; c++)
        snprintf(text + strlen(text), sizeof text - strlen(text), "%td,%td,%zu,%zu ", c->x, c->y,
                 c->width, c->height);
    report_text(out, "boxes", "%s", text);
}

static cl_int measure(sample *s, const work *w, job *j, bool boxes) {
    double ms;
    mcl_mapping output;
    MCL_TRY(make_job(w, j));
    report_row(s->out);
    report_text(s->out, "work", "%s", w->name);
    MCL_TRY(report_time(s, "ms", enqueue_frames, j, &ms));
    s->kernel_ms += ms;
    if (!memcmp(w->from, w->to, sizeof w->to))
        MCL_TRY(time_copy(s, j, ms));
    MCL_TRY(mcl_map(j->rt, j->dst, CL_MAP_READ, &output));
    if (w->npp && strstr(j->rt->device.vendor, "NVIDIA"))
        MCL_TRY(time_npp(s, j, output.data));
    if (boxes)
        report_boxes(s->out, j);
    return verify(w, j, output.data);
}

static cl_int run(sample *s, void *boxes) {
    report_list_begin(s->out, "results");
    for (const work *w = works; w < works + MCL_COUNT(works); w++) {
        bool wanted = only_count == 0;
        for (size_t i = 0; i < only_count; i++)
            wanted |= strcmp(only[i], w->name) == 0;
        if (!wanted)
            continue;
        const bool discrete = mcl_device_family_of(&s->rt->device) == MCL_FAMILY_DISCRETE;
        job j = {.calls = discrete ? GPU_CALLS : 1};
        MCL_TRY(mcl_runtime_nest(s->rt, &j.rt));
        MCL_TRY(measure(s, w, &j, *(bool *)boxes));
        mcl_runtime_destroy(j.rt);
    }
    report_list_end(s->out);
    return CL_SUCCESS;
}

static cl_int parse_work(const char *text, void *value) {
    for (size_t i = 0; i < MCL_COUNT(works); i++)
        if (strcmp(text, works[i].name) == 0)
            return option_text(text, value);
    return MCL_FAIL(SAMPLE_BAD_USAGE, "a name from the results, such as letterbox or 8k-rgba");
}

int main(int argc, char **argv) {
    bool boxes = false;
    const option_row options[] = {
        {"--work", "NAME", option_append, OPTION_LIST(only, &only_count, parse_work),
         "time only this work; may be repeated"},
        {"--boxes", NULL, option_flag, &boxes, "list the rectangles that are cut out"},
        {0},
    };
    const sample_desc desc = {
        .name = "frame",
        .summary = "Times malicl::frame, beside the device's copy and, on NVIDIA, beside NPP.",
        .options = options,
        .repeat = 15,
        .runtime = {.no_profiling = true},
        .settings = &boxes,
        .run = run,
    };
    return sample_main(argc, argv, &desc);
}

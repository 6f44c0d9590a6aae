/* Times one scaling of random pixels, beside the device's own copy. compare.py adds the peers. */
#include "reference.h"
#include "sample.h"

#include <string.h>

static size_t from[2] = {3840, 2160}, to[2] = {1280, 720}, channels = 4, batch = 1, tune_seconds;
static mcl_resize_filter filter;
static bool images, buffers, premultiplied;

typedef struct job {
    mcl_runtime *rt;
    mcl_resize_plan *plan;
    cl_mem src, dst;
    size_t bytes; /* to copy */
} job;

static cl_int enqueue_scalings(void *user) {
    const job *j = user;
    for (size_t i = 0; i < batch; i++)
        MCL_TRY(mcl_resize_enqueue(j->plan, &(mcl_resize_args){.src = j->src, .dst = j->dst}));
    return CL_SUCCESS;
}

static cl_int enqueue_copies(void *user) {
    const job *j = user;
    for (size_t i = 0; i < batch; i++)
        MCL_TRY_CL(
            clEnqueueCopyBuffer(j->rt->queue, j->src, j->dst, 0, 0, j->bytes, 0, NULL, NULL));
    return CL_SUCCESS;
}

/* Every channel is random, alpha too, which is the slowest case. */
static cl_int make_picture(mcl_runtime *rt, bool image, const size_t size[2], cl_mem *mem) {
    static const cl_channel_order orders[] = {[1] = CL_R, [2] = CL_RG, [4] = CL_RGBA};
    const mcl_image_desc as_image = {
        .width = size[0], .height = size[1], .format = {orders[channels], CL_UNORM_INT8}};
    const mcl_buffer_desc as_buffer = {.size = size[0] * size[1] * channels};
    MCL_TRY(image ? mcl_image_create(rt, &as_image, mem) : mcl_buffer_create(rt, &as_buffer, mem));
    mcl_mapping mapping;
    uint64_t seed = 1;
    MCL_TRY(mcl_map(rt, *mem, CL_MAP_WRITE_INVALIDATE_REGION, &mapping));
    memset(mapping.data, 0, mapping.size);
    for (size_t i = 0; i + 4 <= mapping.size; i += 4)
        memcpy((char *)mapping.data + i, &(uint32_t){sample_random(&seed)}, 4);
    return mcl_unmap(rt, &mapping);
}

/* Bytes read and written, as for the scaling. */
static cl_int measure_copy(sample *s, double *gbs) {
    job j = {.rt = s->rt, .bytes = from[0] * from[1] * channels};
    double ms;
    MCL_TRY(make_picture(s->rt, false, from, &j.src));
    MCL_TRY(make_picture(s->rt, false, from, &j.dst));
    MCL_TRY(sample_time(s, &ms, enqueue_copies, &j));
    *gbs = 2e-6 * (double)j.bytes * (double)batch / ms;
    mcl_scope_release(s->rt->scope, j.src);
    mcl_scope_release(s->rt->scope, j.dst);
    return CL_SUCCESS;
}

static cl_int verify(mcl_runtime *rt, const mcl_resize_desc *desc, const job *j, bool image) {
    mcl_pixels pixels[2] = {{.width = from[0], .height = from[1], .channels = channels},
                            {.width = to[0], .height = to[1], .channels = channels}};
    for (int i = 0; i < 2; i++) {
        mcl_mapping mapping;
        MCL_TRY(mcl_map(rt, i == 0 ? j->src : j->dst, CL_MAP_READ, &mapping));
        pixels[i].data = mapping.data;
        pixels[i].row_pitch = image ? mapping.row_pitch : pixels[i].width * channels;
    }
    size_t checked;
    return reference_check(rt->scope, desc, &pixels[0], &pixels[1], &checked);
}

static cl_int tune(sample *s, const mcl_resize_desc *desc) {
    const mcl_tune_desc options = {.seconds = (double)tune_seconds, .observe = mcl_tune_print};
    mcl_tune_report result;
    MCL_TRY(mcl_resize_tune(s->rt, desc, &options, &result));
    report_count(s->out, "variants_tried", result.tried);
    report_count(s->out, "variants_wrong", result.wrong);
    report_text(s->out, "best_variant", "%s", result.best.parameters);
    report_number(s->out, "speed_over_default", result.default_ms / result.best_ms);
    return CL_SUCCESS;
}

static cl_int run(sample *s, void *settings) {
    (void)settings;
    const mcl_resize_desc desc = {
        .src_width = from[0],
        .src_height = from[1],
        .dst_width = to[0],
        .dst_height = to[1],
        .channels = channels,
        .filter = filter,
        .memory = images    ? MCL_RESIZE_IMAGES
                  : buffers ? MCL_RESIZE_BUFFERS
                            : MCL_RESIZE_BEST_MEMORY,
        .premultiplied = premultiplied,
    };
    job j = {0};
    double copy_gbs, ms;
    if (tune_seconds)
        MCL_TRY(tune(s, &desc));
    MCL_TRY(mcl_resize_plan_create(s->rt, &desc, &j.plan));
    MCL_TRY(measure_copy(s, &copy_gbs));
    const bool in_images = mcl_resize_plan_memory(j.plan) == MCL_RESIZE_IMAGES;
    MCL_TRY(make_picture(s->rt, in_images, from, &j.src));
    MCL_TRY(make_picture(s->rt, in_images, to, &j.dst));
    MCL_TRY(sample_time(s, &ms, enqueue_scalings, &j));
    s->kernel_ms = ms / (double)batch;
    s->clock = MCL_CLOCK_HOST; /* as the peers are timed */

    const double bytes = (double)((from[0] * from[1] + to[0] * to[1]) * channels);
    report_text(s->out, "memory", "%s", in_images ? "images" : "buffers");
    report_number(s->out, "gb_per_s", 1e-6 * bytes / s->kernel_ms);
    report_number(s->out, "copy_gb_per_s", copy_gbs);
    return verify(s->rt, &desc, &j, in_images);
}

static cl_int parse_filter(const char *text, void *value) {
    if (mcl_resize_filter_parse(text, value) != CL_SUCCESS)
        return MCL_FAIL(SAMPLE_BAD_USAGE, "the name of one of image_scaling's filters");
    return CL_SUCCESS;
}

int main(int argc, char **argv) {
    const option_row options[] = {
        {"--from", "WxH", option_extent, from, "the source's size (default: 3840x2160)"},
        {"--to", "WxH", option_extent, to, "the target's size (default: 1280x720)"},
        {"--filter", "NAME", parse_filter, &filter, "as for image_scaling"},
        {"--channels", "N", option_positive, &channels, "1 to 4 (default: 4)"},
        {"--premultiplied", NULL, option_flag, &premultiplied, "filter alpha as any channel"},
        {"--images", NULL, option_flag, &images, "use images, whatever the plan would choose"},
        {"--buffers", NULL, option_flag, &buffers, "or buffers"},
        {"--batch", "N", option_positive, &batch, "calls between two waits (default: 1)"},
        {"--tune", "SECONDS", option_positive, &tune_seconds,
         "first search for the best kernel settings, and store them"},
        {0},
    };
    const sample_desc desc = {
        .name = "resize",
        .summary = "Times malicl::resize by the wall clock, and the device's copy bandwidth.",
        .options = options,
        .repeat = 15,
        .run = run,
    };
    return sample_main(argc, argv, &desc);
}

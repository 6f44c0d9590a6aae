#include "harness.h"

#include "stand_in.h"

#include <math.h>

enum {
    UNTOUCHED = 0xA5,
    MOST_CROPS = 4
};

const mcl_frame_plan_desc test_outputs[9] = {
    {.pad = {114, 114, 114}, IMAGENET},
    {.output = MCL_FRAME_TO_RGBA, .type = MCL_U8, .layout = MCL_FRAME_NHWC, .pad = {1, 2, 3}},
    {.output = MCL_FRAME_TO_RGBA, .type = MCL_F16, .layout = MCL_FRAME_NHWC, IMAGENET},
    {.output = MCL_FRAME_TO_NV12, .pad = {255, 30, 90}},
    {.output = MCL_FRAME_TO_BGR, .type = MCL_I8, .scale = 0.015F, .zero_point = -14, IMAGENET},
    {.output = MCL_FRAME_TO_BGRA, .layout = MCL_FRAME_NHWC, .pad = {9, 99, 199}, IMAGENET},
    {.type = MCL_U8, .layout = MCL_FRAME_NHWC, .scale = 0.02F, .zero_point = 114, IMAGENET},
    {.output = MCL_FRAME_TO_BGR, .type = MCL_F16, .pad = {200, 100, 0}},
    {.output = MCL_FRAME_TO_GREY, .mean = {0.5F}, .std = {0.25F}, .pad = {250}},
};

mcl_runtime *choosing_as(mcl_runtime *rt, const char *name) {
    assert_ok(stand_in_create(rt, name, &rt));
    /* Mesa 25.0's llvmpipe misplaces an image over a sub-buffer. Mesa offers a Mali no such images.
     */
    if (strncmp(rt->device.driver_version, "25.0", 4) == 0)
        rt->device.image_from_buffer = false;
    return rt;
}

mcl_frame_plan *plan_for(mcl_runtime *rt, const mcl_frame_plan_desc *desc) {
    mcl_frame_plan *plan;
    assert_ok(mcl_frame_plan_create(rt, desc, &plan));
    return plan;
}

static size_t pick(uint64_t *seed, size_t low, size_t high) {
    return test_random_between(seed, low, high);
}

static double pick_real(uint64_t *seed, double reach) {
    return reach * (test_random(seed) / 2147483648.0 - 1);
}

static bool has_words(mcl_frame_format format) {
    return frame_reference_bits(format) > 8 && format != MCL_FRAME_NV15;
}

/* Any byte is fair, but for the bits of a word that the format leaves 0. */
static uint8_t *noise(mcl_runtime *rt, mcl_frame_format format, size_t size, uint64_t *seed) {
    uint8_t *bytes = mcl_scope_alloc(rt->scope, size, 1);
    assert_non_null(bytes);
    const unsigned mask = !has_words(format)         ? 0xFFFF
                          : format == MCL_FRAME_P010 ? 0xFFC0
                                                     : (1U << frame_reference_bits(format)) - 1;
    for (size_t i = 0; i < size; i++)
        bytes[i] = (uint8_t)(test_random(seed) & mask >> i % 2 * 8);
    return bytes;
}

static cl_mem upload(mcl_runtime *rt, const void *bytes, size_t size) {
    cl_mem buffer;
    assert_ok(mcl_buffer_create(rt, &(mcl_buffer_desc){.size = size, .data = bytes}, &buffer));
    return buffer;
}

uint8_t *download(mcl_runtime *rt, cl_mem buffer, size_t size) {
    uint8_t *bytes = mcl_scope_alloc(rt->scope, size, 1);
    assert_non_null(bytes);
    assert_ok(clEnqueueReadBuffer(rt->queue, buffer, CL_TRUE, 0, size, bytes, 0, NULL, NULL));
    return bytes;
}

static cl_mem upload_image(mcl_runtime *rt, const mcl_frame_desc *desc, size_t plane,
                           const void *bytes, size_t row, size_t rows) {
    mcl_frame_desc one_pixel = {.format = desc->format, .width = 1, .height = 1};
    size_t size;
    assert_ok(mcl_frame_lay_out(&one_pixel, &size));
    const bool words = has_words(desc->format);
    const size_t texel = one_pixel.planes[plane].stride, samples = words ? texel / 2 : texel;
    const cl_channel_order orders[] = {[1] = CL_R, [2] = CL_RG, [4] = CL_RGBA};
    const mcl_image_desc image = {
        .width = row / texel,
        .height = rows,
        .format = {orders[samples], words ? CL_UNORM_INT16 : CL_UNORM_INT8},
        .access = CL_MEM_READ_ONLY,
        .data = bytes};
    cl_mem made;
    assert_ok(mcl_image_create(rt, &image, &made));
    return made;
}

/* Gives each plane of a tight layout memory of its own, which ends with its last sample. */
static void separate_planes(mcl_runtime *rt, frame_reference_job *job, size_t size, storage where,
                            uint64_t *seed) {
    mcl_frame_desc *desc = &job->frame;
    const size_t unit = where == IMAGES ? 0 : has_words(desc->format) ? 2 : 1;
    for (size_t i = MCL_FRAME_MAX_PLANES; i-- > 0;) {
        mcl_frame_plane *plane = &desc->planes[i];
        if (!plane->stride)
            continue;
        const size_t row = plane->stride, rows = (size - plane->offset) / row;
        size = plane->offset;
        plane->offset = unit * pick(seed, 0, 5);
        plane->stride += unit * pick(seed, 0, 5);
        const size_t bytes = plane->offset + (rows - 1) * plane->stride + row;
        job->memory[i] = noise(rt, desc->format, bytes, seed);
        plane->memory = where == IMAGES ? upload_image(rt, desc, i, job->memory[i], row, rows)
                                        : upload(rt, job->memory[i], bytes);
    }
}

noise_frame make_noise(mcl_runtime *rt, mcl_frame_desc desc, storage where, uint64_t *seed) {
    noise_frame made = {.job.frame = desc};
    size_t size;
    assert_ok(mcl_frame_lay_out(&made.job.frame, &size));
    if (where == DECODED) {
        desc.planes[0].stride = mcl_size_round_up(made.job.frame.planes[0].stride, 256);
        desc.rows = mcl_size_round_up(desc.height, 16);
        made.job.frame = desc;
        assert_ok(mcl_frame_lay_out(&made.job.frame, &size));
    }
    if (where == SCATTERED || where == IMAGES) {
        separate_planes(rt, &made.job, size, where, seed);
        desc = made.job.frame;
        for (size_t i = 0; where == IMAGES && i < MCL_FRAME_MAX_PLANES; i++)
            desc.planes[i].stride = 0;
    } else {
        made.job.memory[0] = noise(rt, desc.format, size, seed);
        desc.planes[0].memory = upload(rt, made.job.memory[0], size);
    }
    assert_ok(mcl_frame_create(rt, &desc, &made.frame));
    return made;
}

static mcl_frame_desc random_frame(mcl_frame_format format, size_t width, size_t height,
                                   uint64_t *seed) {
    mcl_frame_desc desc = {.format = format, .width = width, .height = height};
    desc.range = (mcl_frame_range)pick(seed, 0, MCL_FRAME_FULL);
    if (format < MCL_FRAME_GREY) {
        desc.matrix = (mcl_frame_matrix)pick(seed, 0, MCL_FRAME_SMPTE240M);
        desc.siting = (mcl_frame_siting)pick(seed, 0, MCL_FRAME_SITED_TOP_LEFT);
    }
    return desc;
}

/* The rows of an output, all of one stride, and what each holds. */
typedef struct output_rows {
    size_t offset, stride, count, used;
} output_rows;

static void erase(uint8_t *bytes, output_rows rows) {
    for (size_t y = 0; y < rows.count; y++)
        memset(bytes + rows.offset + y * rows.stride, UNTOUCHED, rows.used);
}

static cl_mem untouched_buffer(mcl_runtime *rt, size_t size) {
    uint8_t *bytes = mcl_scope_alloc(rt->scope, size, 1);
    assert_non_null(bytes);
    return upload(rt, memset(bytes, UNTOUCHED, size), size);
}

/* Makes the output's memory, and returns its size. */
static size_t prepare_output(mcl_runtime *rt, frame_reference_job *job, mcl_frame_args *args,
                             output_rows rows[2], cl_mem *buffer, uint64_t *seed) {
    const mcl_frame_plan_desc *desc = &job->plan;
    size_t size;
    if (desc->output == MCL_FRAME_TO_NV12) {
        mcl_frame_desc *frame = &job->dst_frame;
        *frame = random_frame(MCL_FRAME_NV12, job->width, job->height, seed);
        frame->planes[0] =
            (mcl_frame_plane){.offset = pick(seed, 0, 3), .stride = job->width + pick(seed, 0, 3)};
        frame->rows = job->height + pick(seed, 0, 2);
        assert_ok(mcl_frame_lay_out(frame, &size));
        *buffer = frame->planes[0].memory = untouched_buffer(rt, size);
        mcl_frame *made;
        assert_ok(mcl_frame_create(rt, frame, &made));
        args->dst_frame = made;
        for (size_t i = 0; i < 2; i++)
            rows[i] = (output_rows){frame->planes[i].offset, frame->planes[i].stride,
                                    mcl_size_div_up(job->height, i + 1),
                                    mcl_size_round_up(job->width, i + 1)};
        return size;
    }
    const mcl_frame_plan_desc grey = {.output = MCL_FRAME_TO_GREY, .type = desc->type};
    const size_t row =
        mcl_frame_entry_size(desc->layout == MCL_FRAME_NCHW ? &grey : desc, job->width, 1);
    const size_t entry = mcl_frame_entry_size(desc, job->width, job->height);
    rows[0] = (output_rows){args->dst_offset, args->dst_stride ? args->dst_stride : row,
                            entry / row * (args->crops ? args->crop_count : 1), row};
    size = rows[0].offset + rows[0].count * rows[0].stride + 64;
    *buffer = args->dst = untouched_buffer(rt, size);
    return size;
}

/* A byte is rounded. A half has 11 bits, and the noise has edges of 500 levels in one pixel, so
 * that a position's last bits show too. All of this is well within one level. */
static double tolerance(const mcl_frame_plan_desc *desc) {
    if (desc->output == MCL_FRAME_TO_NV12 || mcl_type_size(desc->type) == 1)
        return 0.7;
    return desc->type == MCL_FRAME_F16 ? 0.3 : 0.2;
}

double check_batch(mcl_runtime *rt, mcl_frame_plan *plan, const mcl_frame_plan_desc *desc,
                   const noise_frame *src, mcl_frame_args args, uint64_t *seed) {
    frame_reference_job job = src->job;
    job.plan = *desc;
    job.width = args.width ? args.width : job.frame.width;
    job.height = args.height ? args.height : job.frame.height;
    job.dst_stride = args.dst_stride;
    output_rows rows[2] = {{0}};
    cl_mem buffer;
    const size_t size = prepare_output(rt, &job, &args, rows, &buffer, seed);
    args.src = src->frame;
    assert_ok(mcl_frame_enqueue(plan, &args));

    uint8_t *bytes = download(rt, buffer, size);
    const size_t count = args.crops ? args.crop_count : 1;
    const size_t step = job.width * job.height > 30000 ? 101 : 1;
    double worst = 0;
    for (size_t i = 0; i < count; i++) {
        job.crop = args.crops ? args.crops[i] : (mcl_frame_crop){0};
        const size_t start = args.dst_offset + i * (rows[0].count / count) * rows[0].stride;
        const double error = frame_reference_error(&job, bytes + start, step);
        assert_that(error <= tolerance(desc),
                    "%g levels off: %s %zux%zu, filter %d, output %d, type %d, layout %d, to "
                    "%zux%zu; crop %zu is %zux%zu at (%td, %td), fit %d, turns %d, mirror %d, %s",
                    error, mcl_frame_format_name(desc->format), job.frame.width, job.frame.height,
                    desc->filter, desc->output, desc->type, desc->layout, job.width, job.height, i,
                    job.crop.width, job.crop.height, job.crop.x, job.crop.y, job.crop.fit,
                    job.crop.quarter_turns, job.crop.mirror, job.crop.warp ? "warped" : "no warp");
        worst = fmax(worst, error);
    }
    erase(bytes, rows[0]);
    erase(bytes, rows[1]);
    for (size_t i = 0; i < size; i++)
        assert_that(bytes[i] == UNTOUCHED, "byte %zu is no part of the output, but was written", i);
    return worst;
}

/* Turns the crop about its centre onto the output's, with or without perspective. */
static void random_warp(const mcl_frame_crop *crop, const mcl_frame_args *args, double m[9],
                        uint64_t *seed) {
    const double w = (double)crop->width, h = (double)crop->height;
    const double angle = pick_real(seed, 3.2), lean = (double)pick(seed, 0, 1) / (w + h);
    const double scale = exp(pick_real(seed, 0.7)) * (double)(args->width + args->height) / (w + h);
    m[0] = scale * cos(angle), m[1] = scale * (pick_real(seed, 0.3) - sin(angle));
    m[3] = scale * sin(angle), m[4] = scale * cos(angle);
    m[2] = (double)args->width / 2 - (m[0] * w + m[1] * h) / 2;
    m[5] = (double)args->height / 2 - (m[3] * w + m[4] * h) / 2;
    m[6] = pick_real(seed, lean), m[7] = pick_real(seed, lean), m[8] = 1;
}

static mcl_frame_crop random_crop(const mcl_frame_desc *frame, const mcl_frame_args *args,
                                  bool upright, double warp[9], uint64_t *seed) {
    mcl_frame_crop crop = {.width = frame->width, .height = frame->height};
    if (pick(seed, 0, 1)) {
        crop.width = pick(seed, 1, frame->width), crop.height = pick(seed, 1, frame->height);
        crop.x = (ptrdiff_t)pick(seed, 0, frame->width - crop.width);
        crop.y = (ptrdiff_t)pick(seed, 0, frame->height - crop.height);
    }
    if (!upright &&
        pick(seed, 0, 2) == 0) { /* past any of the edges, and at times wholly outside */
        crop.x -= (ptrdiff_t)pick(seed, 0, crop.width),
            crop.y -= (ptrdiff_t)pick(seed, 0, crop.height);
        crop.width += pick(seed, 0, frame->width), crop.height += pick(seed, 0, frame->height);
    }
    if (!upright && pick(seed, 0, 2) == 0) {
        random_warp(&crop, args, warp, seed);
        crop.warp = warp;
        return crop;
    }
    crop.quarter_turns = upright ? 2 * (int)pick(seed, 0, 1) : (int)pick(seed, 0, 8) - 4;
    crop.mirror = pick(seed, 0, 1);
    crop.fit = (mcl_frame_fit)pick(seed, 0, MCL_FRAME_TOP_LEFT);
    for (size_t axis = pick(seed, 0, 3) ? 2 : 0; axis < 2; axis++)
        crop.pixel_shape[axis] = (unsigned)pick(seed, 8, 17);
    if (crop.fit == MCL_FRAME_CENTRE_CROP && pick(seed, 0, 1))
        crop.short_side = pick(seed, 1, 2 * args->height);
    return crop;
}

static void pad_at_random(const mcl_frame_plan_desc *desc, mcl_frame_args *args, size_t most,
                          uint64_t *seed) {
    const mcl_frame_plan_desc grey = {.output = MCL_FRAME_TO_GREY, .type = desc->type};
    if (desc->output == MCL_FRAME_TO_NV12 || pick(seed, 0, 1))
        return;
    args->dst_offset = mcl_frame_entry_size(&grey, pick(seed, 0, most), 1);
    args->dst_stride = mcl_frame_entry_size(desc, args->width, 1) +
                       mcl_frame_entry_size(&grey, pick(seed, 0, most), 1);
}

static uint64_t seed_of(const mcl_frame_plan_desc *desc) {
    return desc->format + 64 * (desc->filter + 4 * (desc->output + 8U * desc->type));
}

void check_at_random(mcl_runtime *rt, mcl_frame_plan *plan, const mcl_frame_plan_desc *desc,
                     bool images, size_t rounds) {
    const size_t most = test_is_oclgrind(rt) ? 17 : 70;
    uint64_t seed = seed_of(desc);
    for (size_t round = 0; round < rounds; round++) {
        mcl_runtime *own;
        assert_ok(mcl_runtime_nest(rt, &own));
        /* Some frames have a side of 1 to 3, and some shrink by a whole number. */
        mcl_frame_args args = {.width = pick(&seed, 1, most), .height = pick(&seed, 1, most / 2)};
        const size_t kind = round % 6, ratio = pick(&seed, 1, 3);
        const size_t width = kind == 1       ? ratio * args.width
                             : kind % 2 == 0 ? pick(&seed, 2 * most, 4 * most)
                                             : pick(&seed, 1, kind == 3 ? 3 : most);
        const size_t height =
            kind == 1 ? ratio * args.height : pick(&seed, 1, kind == 5 ? 3 : most);
        const storage where = images ? IMAGES : (storage)pick(&seed, TIGHT, DECODED);
        const noise_frame src =
            make_noise(own, random_frame(desc->format, width, height, &seed), where, &seed);

        mcl_frame_crop crops[MOST_CROPS] = {{0}};
        double warps[MOST_CROPS][9];
        args.crops = crops;
        args.crop_count = desc->output == MCL_FRAME_TO_NV12 ? 1 : pick(&seed, 1, MOST_CROPS);
        for (size_t i = kind == 1; i < args.crop_count; i++)
            crops[i] = random_crop(&src.job.frame, &args, kind == 0 || kind == 2, warps[i], &seed);
        pad_at_random(desc, &args, 3, &seed);
        check_batch(own, plan, desc, &src, args, &seed);
        mcl_runtime_destroy(own);
    }
}

void check_unscaled(mcl_runtime *rt, mcl_frame_plan *plan, const mcl_frame_plan_desc *desc,
                    size_t rounds) {
    uint64_t seed = seed_of(desc);
    for (size_t round = 0; round < rounds; round++) {
        mcl_runtime *own;
        assert_ok(mcl_runtime_nest(rt, &own));
        /* Two rounds in three suit the kernel. The others miss by a little, or fit by chance. */
        const bool suits = round % 3 != 2, whole = round % 3 == 0;
        mcl_frame_crop crop = {.width = 16 * pick(&seed, 1, 3), .height = pick(&seed, 1, 9)};
        const size_t x = whole ? 0 : (suits ? 4 : 1) * pick(&seed, 0, 4);
        const size_t y = whole ? 0 : (suits ? 2 : 1) * pick(&seed, 0, 3);
        crop.x = (ptrdiff_t)x, crop.y = (ptrdiff_t)y;
        const size_t spare = whole ? 0 : pick(&seed, 0, 3);
        const mcl_frame_desc frame =
            random_frame(desc->format, x + crop.width + spare, y + crop.height + spare, &seed);
        const storage where = whole ? TIGHT : suits || round % 2 ? DECODED : SCATTERED;
        const noise_frame src = make_noise(own, frame, where, &seed);
        mcl_frame_args args = {
            .crops = &crop, .crop_count = 1, .width = crop.width, .height = crop.height};
        if (!suits)
            pad_at_random(desc, &args, 16, &seed);
        check_batch(own, plan, desc, &src, args, &seed);
        mcl_runtime_destroy(own);
    }
}

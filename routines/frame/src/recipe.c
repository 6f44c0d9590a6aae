#include "recipe.h"

#include "options.h"
#include "tuning.h"

#include <math.h>

#include "arguments.cl.h"
#include "convert.cl.h"
#include "filter.cl.h"
#include "scale.cl.h"
#include "spans.cl.h"
#include "store.cl.h"
#include "texels.cl.h"

static const frame_format *format_of(const mcl_frame_plan_desc *desc) {
    const frame_format *format = NULL;
    mcl_frame_format_find(desc->format, &format);
    return format;
}

static bool widens(mcl_frame_filter filter) {
    return filter == MCL_FRAME_ANTIALIASED || filter == MCL_FRAME_BICUBIC;
}

/* A wide filter reads runs of neighbours, which a buffer gives in one load and an image in many. */
bool mcl_frame_path_needed(const mcl_device_info *device, const mcl_frame_plan_desc *desc,
                           frame_path path) {
    const frame_format *format = format_of(desc);
    if (path == FRAME_FROM_IMAGES)
        return mcl_frame_prefers_images(device, format) && !widens(desc->filter);
    /* convert.cl has no cubic for the chroma, and shares a sample between two pixels at most. */
    const bool converts = format->shift[0] <= (desc->filter == MCL_FRAME_BICUBIC ? 0 : 1);
    return path != FRAME_UNSCALED || (converts && desc->output != MCL_FRAME_TO_NV12 &&
                                      mcl_frame_tuning(device)->unscaled.pixels);
}

static frame_shape shape_of(const frame_tuning *tuning, const mcl_frame_plan_desc *desc,
                            frame_path path, size_t kernel) {
    if (path == FRAME_UNSCALED)
        return tuning->unscaled;
    frame_shape shape = kernel & FRAME_ANY_CROP ? tuning->any : tuning->upright;
    shape.pixels = path == FRAME_FROM_IMAGES ? 1 : tuning->upright.pixels; /* one for the program */
    if (desc->output == MCL_FRAME_TO_NV12)
        shape.rows = mcl_size_min(shape.rows, tuning->nv12_rows);
    return shape;
}

mcl_variant mcl_frame_variant(const mcl_device_info *device, const mcl_frame_plan_desc *desc,
                              frame_path path, size_t kernel) {
    static const char *const names[FRAME_KERNEL_COUNT] = {"frame_upright_crop", "frame_any_crop",
                                                          "frame_upright_crops", "frame_any_crops"};
    static const size_t filters[] = {[MCL_FRAME_BILINEAR] = FRAME_BILINEAR,
                                     [MCL_FRAME_NEAREST] = FRAME_NEAREST,
                                     [MCL_FRAME_ANTIALIASED] = FRAME_ANTIALIASED,
                                     [MCL_FRAME_BICUBIC] = FRAME_BICUBIC};
    const frame_tuning *tuning = mcl_frame_tuning(device);
    const frame_format *format = format_of(desc);
    const frame_shape shape = shape_of(tuning, desc, path, kernel);
    mcl_variant variant = {
        {mcl_prelude_cl, filter_cl, arguments_cl, store_cl, texels_cl, spans_cl, scale_cl},
        names[kernel],
        ""};
    if (path == FRAME_UNSCALED) {
        variant = (mcl_variant){
            {mcl_prelude_cl, arguments_cl, store_cl, texels_cl, convert_cl}, "frame_convert", ""};
        mcl_variant_define(&variant, "ROWS", shape.rows);
    } else {
        mcl_variant_define(&variant, "FILTER", filters[desc->filter]);
        mcl_variant_define(&variant, "CLIPS_ROWS",
                           desc->filter == MCL_FRAME_BICUBIC && !format->chroma_samples);
        mcl_variant_define(&variant, "TO_NV12", desc->output == MCL_FRAME_TO_NV12);
        mcl_variant_define(&variant, "UPRIGHT_LOOPS", shape_of(tuning, desc, path, 0).rows > 1);
        mcl_variant_define(&variant, "ANY_LOOPS",
                           shape_of(tuning, desc, path, FRAME_ANY_CROP).rows > 1);
    }
    mcl_variant_define(&variant, "SMALL_GROUPS", tuning->small_groups);
    mcl_variant_define(&variant, "PIXELS", shape.pixels);
    mcl_variant_define(&variant, "ALIGNED", path == FRAME_UNSCALED && tuning->aligned);
    mcl_variant_define(&variant, "IMAGES", path == FRAME_FROM_IMAGES);
    mcl_variant_define(&variant, "BITS", format->bits);
    mcl_variant_define(&variant, "MASK", format->mask);
    mcl_variant_define(&variant, "FIRST_SAMPLES", format->first_samples);
    mcl_variant_define(&variant, "CHROMA_SAMPLES",
                       desc->output == MCL_FRAME_TO_GREY ? 0 : format->chroma_samples);
    mcl_variant_define(&variant, "CHROMA_ACROSS", format->shift[0]);
    mcl_variant_define(&variant, "CHROMA_DOWN", format->shift[1]);
    mcl_variant_define(&variant, "LUMA_SECOND", format->luma_second);
    mcl_variant_define(&variant, "ALPHA", format->alpha);
    mcl_variant_define(&variant, "TYPE", desc->type);
    mcl_variant_define(&variant, "QUANTISED", desc->scale != 0);
    mcl_variant_define(&variant, "CHANNELS", mcl_frame_channels(desc));
    mcl_variant_define(&variant, "INTERLEAVED", desc->layout == MCL_FRAME_NHWC);
    return variant;
}

/* Whether the output is the crop itself, pixel for pixel. */
static bool is_unscaled(const frame_region *region, const int size[2]) {
    for (size_t axis = 0; axis < 2; axis++)
        if (region->axes[axis].step != FRAME_ONE / 2 || region->axes[axis].step_low ||
            region->last[axis] - region->first[axis] + 1 != size[axis])
            return false;
    return !region->flags;
}

/* Whether the runs of convert.cl are aligned in memory. Packed 10-bit samples never need to be. */
static bool runs_are_aligned(size_t run, const frame_work *work) {
    const frame_format *format = work->src->format;
    const frame_source *source = &work->src->source;
    for (size_t i = 0; format->bits != 10 && i < mcl_frame_view_count(format); i++) {
        const size_t samples = mcl_frame_view(format, i, 1, 1).samples;
        const size_t bytes = run * (samples == 3 ? 1 : samples) * format->bits / 8;
        if ((source->offset[i] | source->stride[i]) % (i ? bytes >> format->shift[0] : bytes))
            return false;
    }
    const bool words = work->desc->layout == MCL_FRAME_NHWC && mcl_frame_channels(work->desc) == 4;
    const size_t stored = run * (words ? 4 : mcl_type_size(work->desc->type));
    return (work->target.offset | work->target.stride) % stored == 0;
}

/* Whether every run of convert.cl starts at a chroma sample, and at a byte. */
static bool runs_fit(const frame_tuning *tuning, const frame_work *work,
                     const frame_region *region) {
    const frame_format *format = work->src->format;
    const size_t run = tuning->unscaled.pixels, width = (size_t)work->target.size[0];
    const size_t step = tuning->aligned      ? run
                        : format->bits == 10 ? 4
                                             : (size_t)1 << format->shift[0];
    return width >= run && (width | (size_t)region->first[0]) % step == 0 &&
           region->first[1] % (1 << format->shift[1]) == 0 &&
           (!tuning->aligned || runs_are_aligned(run, work));
}

static frame_path choose_path(const mcl_device_info *device, const frame_work *work,
                              const frame_region *regions, size_t count) {
    if (!work->src->buffers[0])
        return FRAME_FROM_IMAGES;
    if (count == 1 && mcl_frame_path_needed(device, work->desc, FRAME_UNSCALED) &&
        is_unscaled(regions, work->target.size) &&
        runs_fit(mcl_frame_tuning(device), work, regions))
        return FRAME_UNSCALED;
    return work->src->images[0] && mcl_frame_path_needed(device, work->desc, FRAME_FROM_IMAGES)
               ? FRAME_FROM_IMAGES
               : FRAME_FROM_BUFFERS;
}

static size_t choose_kernel(const frame_work *work, const frame_region *regions, size_t count) {
    int flags = 0;
    for (size_t i = 0; i < count; i++)
        flags |= regions[i].flags;
    const bool upright = !flags && work->src->least_row_bytes >= FRAME_UPRIGHT_BYTES;
    return (size_t)(upright ? 0 : FRAME_ANY_CROP) +
           (count > 1 || flags & FRAME_OVERHANGS ? FRAME_MANY_CROPS : 0);
}

/* The most texels of one view that an output pixel can take. */
static double texels_of(const frame_work *work, const frame_region *regions, size_t count) {
    const double unscaled = work->desc->filter == MCL_FRAME_BICUBIC ? 16 : 4;
    double texels = unscaled;
    for (size_t i = 0; widens(work->desc->filter) && i < count; i++) {
        const bool warped = regions[i].flags & FRAME_WARPED;
        const double across = warped ? FRAME_WIDEST_WARP : fmax(regions[i].ratio[0], 1);
        const double down = warped ? FRAME_WIDEST_WARP : fmax(regions[i].ratio[1], 1);
        texels = fmax(texels, unscaled * across * down);
    }
    return texels;
}

frame_recipe mcl_frame_choose(const mcl_device_info *device, const frame_work *work,
                              const frame_region *regions, size_t count) {
    const frame_tuning *tuning = mcl_frame_tuning(device);
    const frame_path path = choose_path(device, work, regions, count);
    const size_t kernel = path == FRAME_UNSCALED ? 0 : choose_kernel(work, regions, count);
    const frame_shape shape = shape_of(tuning, work->desc, path, kernel);
    const size_t columns = mcl_size_div_up((size_t)work->target.size[0], shape.pixels);
    const size_t height = (size_t)work->target.size[1];
    const double texels = texels_of(work, regions, count);

    /* Wide windows take long enough that sharing the columns would gain nothing. */
    size_t rows = shape.rows;
    if (path != FRAME_UNSCALED) {
        const size_t wanted = tuning->items_a_unit * mcl_size_max(device->compute_units, 1);
        const size_t spare = texels > 64 ? 1 : mcl_size_mul(columns * height, count) / wanted;
        rows = mcl_size_max(mcl_size_min(rows, spare), 1);
    }
    const size_t blocks = mcl_size_div_up(height, rows);
    const size_t chroma_blocks =
        work->desc->output == MCL_FRAME_TO_NV12 ? mcl_size_div_up(height, 2 * rows) : 0;
    const double accesses = texels * (double)mcl_frame_view_count(work->src->format) + 8;
    const double flops = MCL_BUDGET_FLOPS_PER_ACCESS * accesses * (double)(shape.pixels * rows);

    frame_recipe recipe = {path,
                           kernel,
                           work->target,
                           {.global = {columns, blocks + chroma_blocks, count},
                            .local = {shape.group[0], shape.group[1], 1},
                            .guards_tail = true,
                            .slice_items = mcl_budget_items(device, flops)}};
    recipe.target.rows = (int)rows;
    recipe.target.chroma_top = (int)(blocks * rows);
    return recipe;
}

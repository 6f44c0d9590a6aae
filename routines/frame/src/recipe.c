#include "recipe.h"

#include <math.h>

#include "arguments.cl.h"
#include "convert.cl.h"
#include "filter.cl.h"
#include "sample.cl.h"
#include "store.cl.h"
#include "texels.cl.h"

typedef struct frame_tuning {
    bool images;       /* lay images over buffers, where the driver can */
    size_t pixels;     /* of a work-item of sample.cl */
    size_t window_run; /* the texels that antialiasing reads at once */
    size_t group[2];
    struct {
        size_t pixels, pairs; /* a work-item's columns, and its pairs of rows */
        bool aligned;         /* a vector is one access only if its alignment is known */
        size_t group[2];
    } unscaled;
} frame_tuning;

/* The Mali rows fit in registers under Mesa's compiler, and kernels/mali-kernels.txt lists their
 * builds. They were not timed. The other two rows were, on an NVIDIA H100 and on PoCL. */
static const frame_tuning tunings[MCL_FAMILY_COUNT] = {
    [MCL_FAMILY_MIDGARD] = {true, 1, 4, {16, 4}, {4, 1, true, {16, 4}}},
    [MCL_FAMILY_BIFROST] = {true, 1, 4, {16, 4}, {4, 1, true, {16, 4}}},
    [MCL_FAMILY_VALHALL] = {true, 1, 4, {16, 4}, {4, 1, true, {16, 4}}},
    [MCL_FAMILY_DISCRETE] = {false, 1, 4, {32, 4}, {4, 2, true, {32, 4}}},
    [MCL_FAMILY_CPU] = {false, 16, 8, {8, 4}, {16, 1, false, {8, 4}}},
};

static const frame_tuning *tuning_for(const mcl_device_info *device) {
    return &tunings[mcl_device_family_of(device)];
}

static const frame_format *format_of(const mcl_frame_plan_desc *desc) {
    const frame_format *format = NULL;
    mcl_frame_format_find(desc->format, &format);
    return format;
}

bool mcl_frame_format_has_images(const frame_format *format) {
    return format->bits != 10 && format->first_samples != 3;
}

bool mcl_frame_prefers_images(const mcl_device_info *device, const frame_format *format) {
    return tuning_for(device)->images && device->image_from_buffer &&
           mcl_frame_format_has_images(format);
}

/* Antialiasing reads runs of neighbours, which a buffer gives in one load and an image in many. */
bool mcl_frame_path_needed(const mcl_device_info *device, const mcl_frame_plan_desc *desc,
                           frame_path path) {
    const frame_format *format = format_of(desc);
    if (path == FRAME_FROM_IMAGES)
        return mcl_frame_prefers_images(device, format) && desc->filter != MCL_FRAME_ANTIALIASED;
    if (path == FRAME_UNSCALED)
        return format->bits == 8 && format->chroma_shift[1] && mcl_frame_channels(desc) > 1;
    return true;
}

static size_t pixels_of(const frame_tuning *tuning, const mcl_frame_plan_desc *desc,
                        frame_path path) {
    if (path == FRAME_UNSCALED)
        return tuning->unscaled.pixels;
    return path == FRAME_FROM_IMAGES || desc->filter == MCL_FRAME_ANTIALIASED ? 1 : tuning->pixels;
}

static void define(mcl_variant *variant, const char *name, size_t value) {
    mcl_variant_define(variant, name, (long long)value);
}

static size_t stored_type(const mcl_frame_plan_desc *desc) {
    if (desc->type == MCL_FRAME_F32)
        return FRAME_FLOATS;
    if (desc->type == MCL_FRAME_F16)
        return FRAME_HALVES;
    return desc->scale != 0 ? FRAME_QUANTISED : FRAME_LEVELS;
}

mcl_variant mcl_frame_variant(const mcl_device_info *device, const mcl_frame_plan_desc *desc,
                              frame_path path) {
    static const size_t filters[] = {[MCL_FRAME_BILINEAR] = FRAME_BILINEAR,
                                     [MCL_FRAME_NEAREST] = FRAME_NEAREST,
                                     [MCL_FRAME_ANTIALIASED] = FRAME_ANTIALIASED};
    const frame_tuning *tuning = tuning_for(device);
    const frame_format *format = format_of(desc);
    const bool unscaled = path == FRAME_UNSCALED, images = path == FRAME_FROM_IMAGES;
    const size_t pixels = pixels_of(tuning, desc, path);
    mcl_variant variant =
        unscaled ? (mcl_variant){{arguments_cl, store_cl, convert_cl}, "frame_convert", ""}
                 : (mcl_variant){{filter_cl, arguments_cl, store_cl, texels_cl, sample_cl},
                                 "frame_one_crop",
                                 ""};
    define(&variant, "PIXELS", pixels);
    define(&variant, "TYPE", stored_type(desc));
    define(&variant, "CHANNELS", mcl_frame_channels(desc));
    define(&variant, "INTERLEAVED", desc->layout == MCL_FRAME_NHWC);
    define(&variant, "ALIGNED", unscaled && tuning->unscaled.aligned);
    if (unscaled) {
        define(&variant, "PAIRS", tuning->unscaled.pairs);
        define(&variant, "PLANAR", format->chroma_samples == 1);
        return variant;
    }
    const bool runs = desc->filter == MCL_FRAME_ANTIALIASED && !images;
    define(&variant, "IMAGES", images);
    define(&variant, "LANES", runs ? tuning->window_run : pixels);
    define(&variant, "BITS", format->bits);
    define(&variant, "MASK", format->mask);
    define(&variant, "FILTER", filters[desc->filter]);
    define(&variant, "FIRST_SAMPLES", format->first_samples);
    define(&variant, "CHROMA_SAMPLES",
           desc->output == MCL_FRAME_TO_GREY ? 0 : format->chroma_samples);
    define(&variant, "LUMA_SECOND", format->luma_second);
    define(&variant, "TO_NV12", desc->output == MCL_FRAME_TO_NV12);
    return variant;
}

/* Whether the output is the crop itself, pixel for pixel. */
static bool is_unscaled(const frame_region *region, const int size[2]) {
    for (size_t axis = 0; axis < 2; axis++)
        if (region->axes[axis].step != FRAME_ONE / 2 || region->axes[axis].step_low ||
            region->last[axis] - region->first[axis] + 1 != size[axis])
            return false;
    return !(region->flags & (FRAME_WARPED | FRAME_TRANSPOSED));
}

/* Whether every run of convert.cl is whole, starts on a chroma sample, and is aligned if need be.
 */
static bool runs_fit(const frame_tuning *tuning, const frame_work *work,
                     const frame_region *region) {
    const cl_uint run = (cl_uint)tuning->unscaled.pixels, x = (cl_uint)region->first[0];
    const frame_source *source = &work->src->source;
    if ((cl_uint)work->target.size[0] % run || (region->first[0] | region->first[1]) % 2)
        return false;
    if (!tuning->unscaled.aligned)
        return true;
    const bool words = work->desc->layout == MCL_FRAME_NHWC && mcl_frame_channels(work->desc) == 4;
    const size_t stored = run * (words ? 4 : mcl_frame_value_size(work->desc));
    cl_uint loads = x;
    for (size_t i = 0; i < FRAME_VIEWS; i++)
        loads |= source->offset[i] | source->stride[i];
    return loads % run == 0 && (work->target.offset | work->target.stride) % stored == 0;
}

static frame_path choose_path(const mcl_device_info *device, const frame_work *work,
                              const frame_region *regions, size_t count) {
    if (!work->src->buffers[0])
        return FRAME_FROM_IMAGES;
    if (count == 1 && mcl_frame_path_needed(device, work->desc, FRAME_UNSCALED) &&
        is_unscaled(regions, work->target.size) && runs_fit(tuning_for(device), work, regions))
        return FRAME_UNSCALED;
    return work->src->images[0] && mcl_frame_path_needed(device, work->desc, FRAME_FROM_IMAGES)
               ? FRAME_FROM_IMAGES
               : FRAME_FROM_BUFFERS;
}

/* The most memory accesses that one output pixel can take. */
static double accesses_of(const frame_work *work, const frame_region *regions, size_t count) {
    double texels = 4;
    for (size_t i = 0; work->desc->filter == MCL_FRAME_ANTIALIASED && i < count; i++) {
        const bool warped = regions[i].flags & FRAME_WARPED;
        const double across = warped ? FRAME_WIDEST_WARP : fmax(regions[i].ratio[0], 1);
        const double down = warped ? FRAME_WIDEST_WARP : fmax(regions[i].ratio[1], 1);
        texels = fmax(texels, 4 * across * down);
    }
    return texels * (double)mcl_frame_view_count(work->src->format) + 8;
}

frame_recipe mcl_frame_choose(const mcl_device_info *device, const frame_work *work,
                              const frame_region *regions, size_t count) {
    const frame_tuning *tuning = tuning_for(device);
    const frame_path path = choose_path(device, work, regions, count);
    const size_t pixels = pixels_of(tuning, work->desc, path);
    const size_t rows = path == FRAME_UNSCALED ? 2 * tuning->unscaled.pairs : 1;
    const size_t *group = path == FRAME_UNSCALED ? tuning->unscaled.group : tuning->group;
    size_t height = (size_t)work->target.size[1];
    if (work->desc->output == MCL_FRAME_TO_NV12)
        height += mcl_size_div_up(height, 2);

    const double flops =
        MCL_BUDGET_FLOPS_PER_ACCESS * accesses_of(work, regions, count) * (double)(pixels * rows);
    return (frame_recipe){path,
                          {.global = {mcl_size_div_up((size_t)work->target.size[0], pixels),
                                      mcl_size_div_up(height, rows), count},
                           .local = {group[0], group[1], 1},
                           .guards_tail = true,
                           .slice_items = mcl_budget_items(device, flops)}};
}

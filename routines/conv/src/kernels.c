/* The descriptor of each kernel. The first two are all that a Mali runs. */
#include "config.h"

#include "depthwise.cl.h"
#include "direct.cl.h"
#include "staged.cl.h"

static bool power_of_two(size_t value) {
    return value && (value & (value - 1)) == 0;
}

static void define_patch(mcl_variant *variant, size_t pixels, size_t runs) {
    mcl_variant_define(variant, "PATCH_PIXELS", pixels);
    mcl_variant_define(variant, "PATCH_RUNS", runs);
}

static void define_whole(const conv_layer *layer, mcl_variant *variant) {
    const mcl_conv_weights *w = layer->weights;
    mcl_variant_define(variant, "WHOLE", (w->depth | w->channels) % w->vector == 0);
}

/* ---- direct.cl ---- */

enum {
    CACHED_WEIGHTS =
        128 * 1024,      /* bytes that stay in a CPU's second-level cache beside the input */
    BLOCKS_PER_CORE = 16 /* even out the load on a CPU */
};

static bool direct_suits(const conv_config *c, const conv_layer *layer) {
    const mcl_conv_weights *w = layer->weights;
    return !w->depthwise && !(c->rows | c->down | c->sharers | c->steps | c->unrolled) &&
           c->pixels && c->channels && c->channels % w->vector == 0 &&
           c->pixels * c->channels <= 32 * w->vector && power_of_two(c->items) &&
           (c->items == 1 ? !w->half_sums : conv_run_of(w) == 4) &&
           (!c->across || c->items == 1 || (power_of_two(c->across) && c->across <= c->items));
}

static void direct_define(const conv_config *c, const conv_layer *layer, mcl_variant *variant) {
    const mcl_conv_weights *w = layer->weights;
    mcl_variant_define(variant, "CHANNELS", c->channels);
    mcl_variant_define(variant, "IMAGE", w->image);
    mcl_variant_define(variant, "HALF_SUMS", w->half_sums);
    /* A Midgard has no registers for a loop over patches, and later Malis none for a whole tile. */
    const bool midgard = w->plan->target.family == MCL_FAMILY_MIDGARD;
    define_patch(variant, midgard ? c->pixels : 1,
                 midgard || c->items == 1 ? c->channels / conv_run_of(w) : 1);
}

/* On a GPU, four tiles of channels store whole cache lines, and the rest share their weights. */
static size_t block_width(const conv_config *c, const conv_layer *layer, size_t across,
                          size_t down) {
    const size_t tile_bytes =
        conv_terms_of(layer) * c->channels * mcl_type_size(layer->weights->type);
    if (c->across)
        return c->across;
    if (c->items == 1) {
        const size_t most = mcl_size_max(CACHED_WEIGHTS / mcl_size_max(tile_bytes, 1), 1);
        const size_t least_blocks = BLOCKS_PER_CORE * layer->weights->plan->target.units / down;
        return mcl_size_div_up(across, mcl_size_max(mcl_size_div_up(across, most), least_blocks));
    }
    size_t width = 1;
    while (width < c->items &&
           ((width < 4 && across % (2 * width) == 0) || c->items / width >= 2 * down))
        width *= 2;
    return width;
}

static conv_range direct_range(const conv_config *c, const conv_layer *layer) {
    const mcl_conv_weights *w = layer->weights;
    const size_t across = w->groups * mcl_size_div_up(w->channels, c->channels);
    const size_t down = mcl_size_div_up(layer->pixels, c->pixels);
    const size_t width = block_width(c, layer, across, down),
                 columns = mcl_size_div_up(across, width);
    const size_t rows_wanted = mcl_size_div_up(BLOCKS_PER_CORE * w->plan->target.units, columns);
    const size_t height = c->items > 1 ? c->items / width : mcl_size_div_up(down, rows_wanted);
    const size_t rows = mcl_size_div_up(down, height);
    const bool input_is_larger = layer->batch * layer->in_size[0] * layer->in_size[1] >
                                 w->channels * w->window[0] * w->window[1];
    return (conv_range){.items = mcl_size_mul(rows * columns, c->items),
                        .group_items = c->items,
                        .item_elements = width * height / c->items * c->pixels * c->channels,
                        .terms = conv_terms_of(layer),
                        .blocks = across * down,
                        .arg = {{(cl_uint)width, (cl_uint)height,
                                 (cl_uint)(input_is_larger ? columns : rows), input_is_larger}}};
}

const conv_kernel mcl_conv_direct = {"direct",     "conv_direct", direct_cl,
                                     direct_suits, direct_define, direct_range};

/* ---- depthwise.cl ---- */

static bool depthwise_suits(const conv_config *c, const conv_layer *layer) {
    const size_t *window = layer->weights->window;
    const bool common = window[0] == window[1] && (window[0] == 3 || window[0] == 5) &&
                        layer->stride[0] == layer->stride[1] && layer->stride[0] <= 2 &&
                        layer->dilation[0] * layer->dilation[1] == 1;
    return layer->weights->depthwise &&
           !(c->channels | c->across | c->down | c->sharers | c->steps) && c->pixels && c->rows &&
           c->pixels * c->rows <= 32 && power_of_two(c->items) && c->unrolled <= common;
}

static void depthwise_define(const conv_config *c, const conv_layer *layer, mcl_variant *variant) {
    const bool mali = layer->weights->plan->target.family <= MCL_FAMILY_VALHALL;
    mcl_variant_define(variant, "ROWS", c->rows);
    if (c->unrolled) {
        mcl_variant_define(variant, "SIDE", layer->weights->window[0]);
        mcl_variant_define(variant, "STRIDE", layer->stride[0]);
    }
    define_whole(layer, variant);
    define_patch(variant, mali ? 1 : c->pixels, 1);
}

static conv_range depthwise_range(const conv_config *c, const conv_layer *layer) {
    const mcl_conv_weights *w = layer->weights;
    const size_t rows = layer->batch * mcl_size_div_up(layer->out_size[1], c->rows);
    const size_t in_row =
        mcl_size_div_up(layer->out_size[0], c->pixels) * mcl_size_div_up(w->channels, w->vector);
    const size_t items = c->items == 1 ? rows : rows * in_row;
    return (conv_range){.items = mcl_size_round_up(items, c->items),
                        .group_items = c->items,
                        .item_elements =
                            (c->items == 1 ? in_row : 1) * c->pixels * c->rows * w->vector,
                        .terms = conv_terms_of(layer),
                        .blocks = rows * in_row,
                        .arg = {{(cl_uint)items}}};
}

const conv_kernel mcl_conv_depthwise = {"depthwise",     "conv_depthwise", depthwise_cl,
                                        depthwise_suits, depthwise_define, depthwise_range};

/* ---- staged.cl ---- */

static bool staged_suits(const conv_config *c, const conv_layer *layer) {
    const mcl_conv_weights *w = layer->weights;
    const size_t items = (size_t)c->across * c->down * c->sharers,
                 slab = (size_t)c->sharers * c->steps;
    const size_t pixels = (size_t)c->down * c->pixels, runs = c->across * c->channels / 4;
    const size_t buffer = slab * (pixels / 4 + 1) + pixels + slab * (runs + 1);
    const size_t shared = c->sharers > 1 ? c->sharers * pixels * runs : 0;
    const bool tile = power_of_two(c->pixels) && c->pixels >= 4 && c->channels &&
                      c->channels % 4 == 0 && c->pixels * c->channels <= 128;
    const bool shares_evenly = power_of_two(items) && power_of_two(c->steps) && c->steps >= 8 &&
                               items >= slab &&
                               (c->sharers > 2 || (items >= 4 * slab && pixels >= 16)) &&
                               (c->sharers == 1 || (power_of_two(runs) && items >= runs));
    if (w->depthwise || w->image || w->vector != 4 || (c->rows | c->items | c->unrolled) || !tile ||
        !shares_evenly)
        return false;
    return mcl_size_max(2 * buffer, shared) * sizeof(cl_float4) <=
           w->plan->target.device->local_memory_size;
}

static void staged_define(const conv_config *c, const conv_layer *layer, mcl_variant *variant) {
    define_whole(layer, variant);
    mcl_variant_define(variant, "CHANNELS", c->channels);
    mcl_variant_define(variant, "ACROSS", c->across);
    mcl_variant_define(variant, "DOWN", c->down);
    mcl_variant_define(variant, "SHARERS", c->sharers);
    mcl_variant_define(variant, "STEPS", c->steps);
    if (c->sharers > 1)
        define_patch(variant, mcl_size_div_up(c->pixels * c->channels / 4, c->sharers), 1);
    else
        define_patch(variant, 4, c->channels / 4);
}

static conv_range staged_range(const conv_config *c, const conv_layer *layer) {
    const mcl_conv_weights *w = layer->weights;
    const size_t items = (size_t)c->across * c->down * c->sharers;
    const size_t blocks = mcl_size_div_up(layer->pixels, (size_t)c->down * c->pixels) * w->groups *
                          mcl_size_div_up(w->channels, (size_t)c->across * c->channels);
    return (conv_range){
        .items = mcl_size_mul(blocks, items),
        .group_items = items,
        .item_elements = (size_t)c->pixels * c->channels,
        .terms = mcl_size_round_up(w->window[0] * w->window[1] * mcl_size_round_up(w->depth, 4),
                                   (size_t)c->sharers * c->steps),
        .blocks = blocks};
}

const conv_kernel mcl_conv_staged = {"staged",     "conv_staged", staged_cl,
                                     staged_suits, staged_define, staged_range};

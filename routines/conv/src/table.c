#include "table.h"

#include <math.h>

/* clang-format off */
#define DIRECT(p, c, i)          {&mcl_conv_direct, .pixels = (p), .channels = (c), .items = (i)}
#define DEPTHWISE(p, r, i, u)    {&mcl_conv_depthwise, .pixels = (p), .rows = (r), .items = (i), .unrolled = (u)}
#define STAGED(p, c, x, y, s, k) {&mcl_conv_staged, p, c, .across = (x), .down = (y), .sharers = (s), .steps = (k)}

#define MIDGARD    (1 << MCL_FAMILY_MIDGARD)
#define LATER_MALI (1 << MCL_FAMILY_BIFROST | 1 << MCL_FAMILY_VALHALL)
#define DISCRETE   (1 << MCL_FAMILY_DISCRETE)
#define CPU        (1 << MCL_FAMILY_CPU)
#define ALWAYS     .least = 0

const conv_row mcl_conv_table[] = {
    {LATER_MALI, DIRECT(3, 16, 64),      .vector = 8, .least = 512, .image = true},
    {LATER_MALI, DIRECT(2, 16, 64),      .vector = 8, .least = 64},
    {LATER_MALI, DIRECT(1,  8, 64),      .vector = 8},
    {LATER_MALI, DIRECT(3,  8, 64),      .least = 512, .image = true},
    {LATER_MALI, DIRECT(2,  8, 64),      .least = 64},
    {LATER_MALI, DIRECT(1,  4, 64),      ALWAYS},
    {LATER_MALI, DEPTHWISE(4, 1, 64, 1), .side = 3, .stride = 1, .least = 256},
    {LATER_MALI, DEPTHWISE(2, 1, 64, 1), ALWAYS},
    {LATER_MALI, DEPTHWISE(2, 1, 64, 0), ALWAYS},

    {MIDGARD,    DIRECT(2,  4, 64),      .least = 256, .image = true, .floats = true},
    {MIDGARD,    DIRECT(1,  4, 64),      ALWAYS},
    {MIDGARD,    DEPTHWISE(1, 1, 64, 0), ALWAYS},

    /* The paces are fitted to an H100's times on the layers of real networks. */
    {DISCRETE,   STAGED(8,  8, 16,  8,  1,  8), .pace = 46.4F, .wait = 13.4F, .overhead = 18},
    {DISCRETE,   STAGED(8,  8,  8,  8,  2,  8), .pace = 25.6F, .wait =  5.3F, .overhead = 37},
    {DISCRETE,   STAGED(4, 20,  4, 32,  1,  8), .pace = 68.3F, .wait =  6.2F, .overhead = 21},
    {DISCRETE,   STAGED(8,  4,  8, 16,  1, 16), .pace = 29.6F, .wait =  8.7F, .overhead = 24},
    {DISCRETE,   STAGED(8,  4,  4, 32,  1,  8), .pace = 38.7F, .wait = 16.7F, .overhead = 20},
    {DISCRETE,   STAGED(8,  4,  8,  8,  4,  8), .pace = 17.0F, .wait =  0.0F, .overhead = 101},
    {DISCRETE,   STAGED(4,  4,  4,  8,  4,  8), .pace =  4.8F, .wait =  3.6F, .overhead = 57},
    {DISCRETE,   STAGED(4,  4,  4,  4, 16,  8), .pace =  2.9F, .wait =  0.2F, .overhead = 239},
    {DISCRETE,   DEPTHWISE(2, 4, 128, 1), .side = 3},
    {DISCRETE,   DEPTHWISE(7, 1, 128, 1), .side = 5},
    {DISCRETE,   DEPTHWISE(2, 2, 128, 0), ALWAYS},

    {CPU,        DIRECT(6, 64, 1),       .vector = 16, .pace = 24},
    {CPU,        DIRECT(8, 32, 1),       .vector = 16, .pace = 17},
    {CPU,        DIRECT(8, 16, 1),       .vector = 16, .pace = 11},
    {CPU,        DIRECT(1, 64, 1),       .vector = 16, .pace = 8},
    {CPU,        DIRECT(6, 16, 1),       .vector = 8,  .pace = 12},
    {CPU,        DIRECT(4, 24, 1),       .vector = 8,  .pace = 12.5F},
    {CPU,        DIRECT(1, 32, 1),       .vector = 8,  .pace = 8},
    {CPU,        DEPTHWISE(4, 2, 1, 1),  ALWAYS},
    {CPU,        DEPTHWISE(4, 2, 1, 0),  ALWAYS},
};
/* clang-format on */
const size_t mcl_conv_table_size = MCL_COUNT(mcl_conv_table);

bool mcl_conv_row_serves(const conv_row *row, const conv_layer *layer) {
    const mcl_conv_weights *w = layer->weights;
    return row->families >> w->plan->target.family & 1 &&
           (!row->vector || row->vector == w->vector) && w->image >= row->image &&
           (!row->floats || w->type == MCL_F32) && (!row->side || row->side == w->window[0]) &&
           (!row->stride || row->stride == layer->stride[0]) &&
           mcl_conv_config_suits(&row->config, layer);
}

cl_int mcl_conv_table_choose(const conv_layer *layer, conv_config *config) {
    double best = INFINITY;
    for (const conv_row *row = mcl_conv_table;
         row < mcl_conv_table + mcl_conv_table_size && best > 0; row++) {
        if (!mcl_conv_row_serves(row, layer) || (row->pace == 0 && best < INFINITY))
            continue;
        const conv_range range = row->config.kernel->range(&row->config, layer);
        const size_t blocks = mcl_size_div_up(range.blocks, layer->weights->plan->target.units);
        const double time =
            ((double)blocks * row->pace + row->wait) * ((double)range.terms + row->overhead);
        if (blocks >= row->least && time < best) {
            *config = row->config;
            best = time;
        }
    }
    return best < INFINITY
               ? CL_SUCCESS
               : MCL_FAIL(MCL_ERROR_UNSUPPORTED, "the device's work-groups are too small");
}

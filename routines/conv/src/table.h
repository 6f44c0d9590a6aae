/* Step 2, choose: the built-in choice of a config, a pure function of the layer and its device. */
#ifndef MALICL_CONV_TABLE_H
#define MALICL_CONV_TABLE_H

#include "config.h"

typedef struct conv_row {
    unsigned families; /* a bit for each mcl_device_family */
    conv_config config;

    /* What the row asks of a layer. A member that is 0 asks for nothing. */
    unsigned vector;       /* of its weights */
    unsigned side, stride; /* of its window */
    bool image, floats;    /* the weights are an image, and are float32 */
    unsigned least;        /* blocks for each compute unit */

    /* The first row that suits a layer wins, unless it has a pace. Then all such rows compete on
     *     (pace * blocks for each unit + wait) * (terms of a sum + overhead) */
    float pace, wait, overhead;
} conv_row;

extern const conv_row mcl_conv_table[];
extern const size_t mcl_conv_table_size;

/* Whether the row is one of the layer's device, and can compute the layer at all. */
bool mcl_conv_row_serves(const conv_row *row, const conv_layer *layer);

cl_int mcl_conv_table_choose(const conv_layer *layer, conv_config *config);

#endif

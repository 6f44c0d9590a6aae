/* A kernel with its parameters: one way to compute a layer. */
#ifndef MALICL_CONV_CONFIG_H
#define MALICL_CONV_CONFIG_H

#include "layer.h"

typedef struct conv_kernel conv_kernel;

/* A parameter that a kernel does not use is 0. Each kernel's source explains its own. */
typedef struct conv_config {
    const conv_kernel *kernel;
    unsigned pixels, channels, rows; /* of a work-item's tile */
    unsigned items;        /* in a work-group; with 1, a work-item loops over many tiles */
    unsigned across, down; /* the tiles of a block; for `direct`, 0 leaves that open */
    unsigned sharers, steps;
    unsigned unrolled; /* 1 if `depthwise` is compiled for the layer's window */
} conv_config;

/* How a config covers a layer. */
typedef struct conv_range {
    size_t items, group_items;
    size_t item_elements; /* of the output, that one work-item makes */
    size_t terms;         /* of each sum, with any padding */
    size_t blocks;        /* the units of work that the table's paces count */
    cl_uint4 arg;         /* the kernel's last argument */
} conv_range;

/* All that is a kernel's own. */
struct conv_kernel {
    const char *name, *function, *source;
    bool (*suits)(const conv_config *config, const conv_layer *layer);
    void (*define)(const conv_config *config, const conv_layer *layer, mcl_variant *variant);
    conv_range (*range)(const conv_config *config, const conv_layer *layer);
};

extern const conv_kernel mcl_conv_direct, mcl_conv_depthwise, mcl_conv_staged;

/* Whether the config's kernel can be built so, and compute this layer on its device. */
bool mcl_conv_config_suits(const conv_config *config, const conv_layer *layer);

enum {
    CONV_CONFIG_TEXT = 128
};

/* "direct pixels=3 channels=8 items=64", and back. Unless `whole`, zeros are left out. */
void mcl_conv_config_format(const conv_config *config, bool whole, char text[CONV_CONFIG_TEXT]);
bool mcl_conv_config_parse(const char *text, conv_config *config);

#endif

/* A kernel with its parameters: one way to compute a product. */
#ifndef MALICL_GEMM_CONFIG_H
#define MALICL_GEMM_CONFIG_H

#include <malicl/gemm.h>

enum {
    GEMM_MAX_SPLITS = 65536,
    GEMM_SHARED_PARTS = 32, /* from so many parts on, work-items may share in adding them up */
    GEMM_CONFIG_TEXT = 128  /* bytes that hold any config as text */
};

/* A parameter that a kernel does not use is 0. */
typedef struct gemm_config {
    mcl_gemm_kernel kernel;
    unsigned rows, cols; /* of the register tile */
    /* Work-items across and down C, where 0 leaves them to mcl_launch. For `thin`, group_y counts
     * the work-items that share a sum. For `block` and `stream`, they count the tiles of a block.
     */
    unsigned group_x, group_y;
    unsigned depth;  /* words of k in one turn of the main loop */
    unsigned vector; /* words in one multiply-add */
    unsigned images; /* image: 1 for B alone, 2 for A as well */
    unsigned splits; /* parts of k; 0 works it out from the shape */
} gemm_config;

static inline bool gemm_packs(const gemm_config *config) {
    return config->kernel == MCL_GEMM_PACKED || config->kernel == MCL_GEMM_IMAGE;
}

/* The later kernels run the parts of k side by side, to fill the device. The others run them one
 * after another, so that panels stay small and work-groups short. */
static inline bool gemm_splits_side_by_side(const gemm_config *config) {
    return config->kernel >= MCL_GEMM_LOCAL;
}

/* The lines that the local kernel keeps for a block's rows or columns: COPIED in local.cl. */
unsigned mcl_gemm_copied_lines(unsigned lines);

/* Whether the kernels can be built with these parameters at all. */
bool mcl_gemm_config_valid(const gemm_config *config);

/* "packed rows=4 cols=8 ...", and back. Parsing fails on anything but a valid config. */
void mcl_gemm_config_format(const gemm_config *config, char text[GEMM_CONFIG_TEXT]);
bool mcl_gemm_config_parse(const char *text, gemm_config *config);

#endif

/* Step 2 of 3: a recipe for the work, as a pure function of the work and the device. */
#ifndef MALICL_RESIZE_CHOOSE_H
#define MALICL_RESIZE_CHOOSE_H

#include "describe.h"

#include <malicl/core.h>

/* What differs from device to device. Capitals are build options, which the kernels explain. */
typedef struct resize_tuning {
    bool images;         /* are preferred to buffers; `sampler` always prefers them */
    size_t group[2];     /* work-group size, where the kernel allows it */
    size_t sampler_rows; /* ROWS of sampler.cl */
    struct {
        size_t rows;              /* ROWS */
        bool narrow, wide;        /* NARROW, WIDE */
        size_t staged_rows;       /* STAGED_ROWS; 0 for no staging */
        size_t vertical_group[2]; /* in place of `group` */
    } two_pass;
    struct {
        size_t taps;       /* MAX_TAPS; 0 for no one-pass kernels */
        size_t batch;      /* BATCH */
        bool denormals;    /* DENORMALS */
        size_t strip;      /* target rows in the tallest strip */
        size_t busy_items; /* work-items that keep a compute unit busy: strips shrink for them */
    } one_pass;
} resize_tuning;

typedef struct resize_pass {
    const char *kernel;
    mcl_launch_desc launch;
    size_t strip, local_bytes; /* at most one is not 0, and it is the kernel's last argument */
} resize_pass;

typedef enum resize_path {
    RESIZE_TEXTURE_UNIT = 1,
    RESIZE_COPY,
    RESIZE_ONE_PASS,
    RESIZE_TWO_PASSES
} resize_path;

typedef struct resize_recipe {
    resize_path path;
    mcl_variant program;     /* of every pass; it does not depend on the sizes */
    const char *kernels[16]; /* all that the program has, up to the first NULL */
    resize_pass passes[2];
    size_t pass_count;
    size_t source_rows, steps; /* entries in a table that one_pass.cl has in place of row weights */
    mcl_scratch_desc scratch;  /* between two passes */
    size_t scratch_pitch;      /* of a buffer, in units */
} resize_recipe;

/* Gives the row of the table for a family of devices. */
const resize_tuning *mcl_resize_default_tuning(mcl_device_family family);

/* Fails only if the scratch picture would be too large for the device. */
cl_int mcl_resize_choose(const resize_work *work, const resize_tuning *tuning,
                         const mcl_device_info *device, resize_recipe *recipe);

#endif

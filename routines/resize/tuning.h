/* What differs from device to device. Private, but the tests try other devices' rows. */
#ifndef MALICL_RESIZE_TUNING_H
#define MALICL_RESIZE_TUNING_H

#include <malicl/resize.h>

/* Capitals are the kernels' build options, which their files explain. */
typedef struct resize_tuning {
    const char *name;
    bool images;         /* are preferred to buffers; `sampler` always prefers them */
    size_t group[2];     /* work-group size, where the kernel allows it */
    size_t slice_reads;  /* pixel reads in one launch, against job time-outs; 0 for any number */
    size_t sampler_rows; /* ROWS */
    struct {
        size_t rows;       /* ROWS */
        bool narrow, wide; /* NARROW, WIDE */
    } two_pass;
    struct {
        size_t taps;       /* the most TAPS that it is used for; 0 for never */
        size_t batch;      /* BATCH */
        bool denormals;    /* DENORMALS, if the device has them */
        size_t strip;      /* target rows in the tallest strip */
        size_t busy_items; /* work-items that keep a compute unit busy: strips shrink for them */
    } one_pass;
} resize_tuning;

/* The rows, in order, and then NULL. */
const resize_tuning *mcl_resize_tuning_at(size_t index);

const resize_tuning *mcl_resize_tuning_for(const mcl_device_info *device);

cl_int mcl_resize_plan_create_tuned(mcl_runtime *rt, const mcl_resize_desc *desc,
                                    const resize_tuning *tuning, mcl_resize_plan **plan);

#endif

/* The filters, as tables of which source pixels make each target pixel, and with what weights. */
#ifndef MALICL_RESIZE_TABLES_H
#define MALICL_RESIZE_TABLES_H

#include <malicl/resize.h>

#define RESIZE_WEIGHT_ONE (1 << 22)
#define RESIZE_MAX_OPEN 4

/* One axis. Target pixel i is the sum of source pixel first[i] + t times weights[i * taps + t],
 * for t below `taps`. All of those pixels exist. */
typedef struct resize_axis {
    size_t from, to, taps;
    cl_int *first, *weights;
    bool rings; /* some weights are negative */
} resize_axis;

/* The same axis seen from the source, for one_pass.cl, which explains the members. */
typedef struct resize_shares {
    size_t open; /* if more than RESIZE_MAX_OPEN, `shares` is incomplete */
    size_t count;
    cl_int *oldest;
    cl_float4 *shares;
} resize_shares;

/* `scope` owns the arrays. */
cl_int mcl_resize_make_axis(mcl_scope *scope, mcl_resize_filter filter, size_t from, size_t to,
                            resize_axis *axis);
cl_int mcl_resize_make_shares(mcl_scope *scope, const resize_axis *axis, size_t spare,
                              resize_shares *shares);

/* The weights in fours, with one four of every target pixel before the next four of any. */
cl_int *mcl_resize_interleave(mcl_scope *scope, const resize_axis *axis);

#endif

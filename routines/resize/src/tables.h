/* The filters, as tables of which source pixels make each target pixel, and with what weights. */
#ifndef MALICL_RESIZE_TABLES_H
#define MALICL_RESIZE_TABLES_H

#include <malicl/resize.h>

#define RESIZE_WEIGHT_ONE (1 << 22)
#define RESIZE_MAX_OPEN 4
#define RESIZE_MAX_STEP 3

/* One axis. Target pixel i is the sum of source pixel first[i] + t times weights[i * taps + t],
 * for t below `taps`. All of those pixels exist. */
typedef struct resize_axis {
    size_t from, to, taps;
    size_t open; /* the most target pixels that one source pixel has a share in */
    size_t step; /* the most source pixels from one of `bounds` to the next, or from 0 */
    cl_int *first, *weights;
    /* Target pixel i uses nothing from bounds[i + 1] on. Target pixel 1 starts at bounds[0]. */
    cl_int *bounds;
} resize_axis;

/* Two other views of the vertical axis, as one_pass.cl declares and explains them. */
typedef struct resize_source_row {
    float shares[RESIZE_MAX_OPEN];
    cl_int oldest, complete, padding[2];
} resize_source_row;

typedef struct resize_step_rows {
    cl_int first, count;
    float shares[RESIZE_MAX_STEP][2];
} resize_step_rows;

/* `scope` owns the arrays that these functions make. */
cl_int mcl_resize_make_axis(mcl_scope *scope, mcl_resize_filter filter, size_t from, size_t to,
                            resize_axis *axis);

/* Gives the weights in fours, with one four of every target pixel before the next four of any. */
cl_int *mcl_resize_interleave(mcl_scope *scope, const resize_axis *axis);

/* These give `count` entries, of which those past the end of the axis have no shares. */
resize_source_row *mcl_resize_source_rows(mcl_scope *scope, const resize_axis *axis, size_t count);
resize_step_rows *mcl_resize_step_rows(mcl_scope *scope, const resize_axis *axis, size_t count);

#endif

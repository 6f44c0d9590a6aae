/* From a model and the sizes of its inputs to a list of launches, with a place in memory for every
 * tensor. Nothing here calls OpenCL.
 *
 * A tensor is a view of a store: an offset, and a stride for each axis. So Reshape, Transpose,
 * Slice and Split mostly cost nothing, and the parts of a Concat are made in their places.
 * Convolutions need NHWC with channels padded to 4, and a copy is added only where a view cannot
 * give that. */
#ifndef MALICL_NET_LAYOUT_H
#define MALICL_NET_LAYOUT_H

#include "model.h"

typedef enum net_buffer {
    NET_ARENA, /* shared by the stores whose lives do not meet */
    NET_CONSTANTS,
    NET_PORT /* an input or an output, with a buffer of its own */
} net_buffer;

typedef struct net_store {
    struct net_store *next;
    net_buffer buffer;
    size_t port; /* counts the inputs, and then the outputs */
    mcl_type type;
    int64_t count, start;       /* in elements; `start` is its place in the buffer */
    size_t first, last;         /* the launches that use it, counted from 1 */
    bool read;                  /* by a launch */
    const net_tensor *constant; /* what it holds, as floats */
} net_store;

typedef struct net_layout {
    net_graph graph; /* whose steps end up as the launches, each with tensors of its own */
    size_t launch_count;
    mcl_type type; /* of the tensors in the arena, but for the wide ones */
    net_store *stores;
    int64_t arena_count;    /* elements of that type */
    int64_t constant_count; /* floats, and two for each tap */
    net_tensor **ports;     /* their views are of their own stores */
} net_layout;

/* `scope` owns the result. */
cl_int mcl_net_lay_out(mcl_scope *scope, const net_model *model, const mcl_net_plan_desc *desc,
                       net_layout *layout);

/* The stages of that. */
net_store *mcl_net_new_store(net_layout *l, net_buffer buffer, mcl_type type, int64_t count);
void mcl_net_place(net_layout *l, net_tensor **outputs, const net_view *output_views,
                   size_t output_count);
void mcl_net_fill_arena(net_layout *l);

/* ---- Views ---- */

/* Row-major order, but that axis `inner` comes last and is padded to a multiple of `unit`. */
net_view mcl_net_dense(const net_shape *shape, int inner, int64_t unit, int64_t *count);

/* The same elements in the same order under another shape, or a view of no store if that needs a
 * copy. */
net_view mcl_net_reshaped(const net_shape *from, const net_view *view, const net_shape *to);

/* The stride from pixel to pixel if a convolution with its channels on `axis` can use the view, and
 * otherwise 0. */
int64_t mcl_net_pixel_stride(const net_shape *shape, const net_view *view, int axis);

/* Whether the axes from `first` to `last` make one line, and if so its stride. */
bool mcl_net_line_stride(const net_shape *shape, const net_view *view, int first, int last,
                         int64_t *stride);

#endif

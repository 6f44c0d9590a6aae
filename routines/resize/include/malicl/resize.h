/* Scales 8-bit pictures by any ratio on each axis, up or down, on the caller's queue and memory.
 * A plan holds the kernels, filter tables and scratch memory for one pair of sizes. */
#ifndef MALICL_RESIZE_H
#define MALICL_RESIZE_H

#include <malicl/malicl.h>

MCL_BEGIN_DECLS

#define MCL_RESIZE_MAX_SIDE ((size_t)1 << 20) /* pixels */

/* On opaque pictures the first five match Pillow's filters of these names within 1 level. */
typedef enum mcl_resize_filter {
    MCL_RESIZE_BILINEAR,
    MCL_RESIZE_NEAREST,
    MCL_RESIZE_BOX,
    MCL_RESIZE_BICUBIC,
    MCL_RESIZE_LANCZOS,
    /* The texture unit's bilinear filter: OpenCV's INTER_LINEAR within 2 levels. Like that, it has
     * no antialiasing and treats alpha as one more channel. On buffers it is done in software. */
    MCL_RESIZE_SAMPLER
} mcl_resize_filter;

typedef enum mcl_resize_memory {
    MCL_RESIZE_BEST_MEMORY, /* the plan chooses: ask it with mcl_resize_plan_memory */
    MCL_RESIZE_BUFFERS,
    MCL_RESIZE_IMAGES /* 2D, of CL_UNORM_INT8, and CL_RGBA or CL_R */
} mcl_resize_memory;

typedef struct mcl_resize_desc {
    size_t src_width, src_height;
    size_t dst_width, dst_height;
    size_t channels; /* 1, or 4, the default, with alpha last */
    mcl_resize_filter filter;
    mcl_resize_memory memory; /* what both pictures are in */
    /* By default, colour is multiplied by alpha while it is filtered. Set this to filter the four
     * channels alike, which is faster: for pixels that are premultiplied already, or opaque. */
    bool premultiplied;
    void *reserved[8];
} mcl_resize_desc;

typedef struct mcl_resize_args {
    cl_mem src, dst; /* the two pictures must not overlap */

    /* For buffers, in bytes, and whole pixels. The default pitch is no padding. With an offset and
     * a pitch, a picture can be a part of a larger one. */
    size_t src_offset, src_row_pitch;
    size_t dst_offset, dst_row_pitch;

    const cl_event *wait_list;
    cl_uint wait_count;
    cl_event *event; /* optional: receives the last command's event, which the caller owns */
    void *reserved[8];
} mcl_resize_args;

typedef struct mcl_resize_plan mcl_resize_plan;

/* Makes a plan that `rt` owns. Sizes past MCL_RESIZE_MAX_SIDE or the device's limits are
 * MCL_ERROR_TOO_LARGE. Asking for images on a device without them is MCL_ERROR_UNSUPPORTED. */
cl_int mcl_resize_plan_create(mcl_runtime *rt, const mcl_resize_desc *desc, mcl_resize_plan **plan);

/* Releases a plan before its runtime does. Work that is enqueued still runs. Accepts NULL. */
void mcl_resize_plan_destroy(mcl_resize_plan *plan);

/* MCL_RESIZE_BUFFERS or MCL_RESIZE_IMAGES: what mcl_resize_enqueue must be given. */
mcl_resize_memory mcl_resize_plan_memory(const mcl_resize_plan *plan);

/* Enqueues one scaling, without waiting for it. A plan is for one thread at a time. */
cl_int mcl_resize_enqueue(mcl_resize_plan *plan, const mcl_resize_args *args);

/* "bilinear" and so on, as a static string; NULL past the last filter. */
const char *mcl_resize_filter_name(mcl_resize_filter filter);

/* The reverse. An unknown name is MCL_ERROR_BAD_DATA, and the message lists the filters. */
cl_int mcl_resize_filter_parse(const char *name, mcl_resize_filter *filter);

MCL_END_DECLS

#endif

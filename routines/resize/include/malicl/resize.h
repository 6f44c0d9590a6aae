/* Scales pictures of one to four 8-bit channels, up or down, by any ratio on each axis. The work
 * runs on the caller's queue and in the caller's memory.
 *
 *     const mcl_resize_desc desc = {.src_width = 3840, .src_height = 2160, .dst_width = 1280,
 *                                   .dst_height = 720, .memory = MCL_RESIZE_BUFFERS};
 *     mcl_resize_plan *plan;
 *     MCL_TRY(mcl_resize_plan_create(rt, &desc, &plan));
 *     MCL_TRY(mcl_resize_enqueue(plan, &(mcl_resize_args){.src = frame, .dst = small}));
 */
#ifndef MALICL_RESIZE_H
#define MALICL_RESIZE_H

#include <malicl/malicl.h>
#include <malicl/tune.h>

MCL_BEGIN_DECLS

/* The most pixels that a picture can have in its width or its height. */
#define MCL_RESIZE_MAX_SIDE ((size_t)1 << 20)

/* On opaque pictures, the first five filters match Pillow's filters of the same names within 1
 * level. The exception is a source pixel on the line between two boxes: Pillow can drop it or count
 * it twice, and MCL_RESIZE_BOX always counts it once. */
typedef enum mcl_resize_filter {
    MCL_RESIZE_BILINEAR,
    MCL_RESIZE_NEAREST,
    MCL_RESIZE_BOX,
    MCL_RESIZE_BICUBIC,
    MCL_RESIZE_LANCZOS,
    /* The texture unit's bilinear filter, which matches OpenCV's INTER_LINEAR within 2 levels. It
     * has no antialiasing, and it treats alpha as one more channel. On buffers, a kernel does the
     * same arithmetic in software. */
    MCL_RESIZE_SAMPLER
} mcl_resize_filter;

/* Whether the pictures are images or buffers. */
typedef enum mcl_resize_memory {
    MCL_RESIZE_BEST_MEMORY, /* the plan chooses, and mcl_resize_plan_memory tells you its choice */
    MCL_RESIZE_BUFFERS,
    /* 2D images of CL_UNORM_INT8, in the order CL_R, CL_RG or CL_RGBA. OpenCL has no image of three
     * 8-bit channels. */
    MCL_RESIZE_IMAGES
} mcl_resize_memory;

/* What a plan scales, and how. */
typedef struct mcl_resize_desc {
    size_t src_width, src_height;
    size_t dst_width, dst_height;
    /* From 1 to 4; the default is 4. The fourth channel is alpha. Pixels with fewer channels, such
     * as packed RGB or the U,V pairs of NV12, have no alpha. */
    size_t channels;
    mcl_resize_filter filter;
    mcl_resize_memory memory; /* the kind of memory that holds both pictures */
    /* By default, colour is multiplied by alpha while it is filtered, so that invisible pixels do
     * not tint visible ones. Set this to filter all four channels alike, which is faster. That is
     * right for pixels that are opaque, or that are premultiplied already. */
    bool premultiplied;
    const char *tuning_path; /* the file of mcl_resize_tune; the default is mcl_tuning_path's */
    bool no_tuning;          /* use the built-in settings, whatever that file holds */
} mcl_resize_desc;

/* The pictures and the events of one call. */
typedef struct mcl_resize_args {
    cl_mem src, dst;

    /* Where each picture starts in its buffer, and the distance between its rows, in bytes. With
     * these, a picture can be a part of a larger one. A pitch of 0 means rows with no padding.
     * With 2 or 4 channels, the values must be multiples of that number. Leave them 0 for images.
     */
    size_t src_offset, src_row_pitch;
    size_t dst_offset, dst_row_pitch;

    const cl_event *wait_list; /* the scaling starts after these events */
    cl_uint wait_count;
    cl_event *event; /* optional: receives an event for the whole scaling, which the caller owns */

    /* Optional: the sizes for this call alone. A size that is 0 is taken from the plan's
     * description. New sizes need new filter tables, but they never compile a kernel. */
    size_t src_width, src_height;
    size_t dst_width, dst_height;

    /* Optional: makes the call wait, and receives the time that its kernels took. The time is
     * measured by the clock that mcl_runtime_clock names. */
    double *kernel_ms;
} mcl_resize_args;

/* A plan holds the kernels, filter tables and scratch memory for one filter and kind of pixel. */
typedef struct mcl_resize_plan mcl_resize_plan;

/* Makes a plan, which `rt` owns, and builds its kernels. Returns MCL_ERROR_TOO_LARGE if a size is
 * past MCL_RESIZE_MAX_SIDE or the device's limits. Returns MCL_ERROR_UNSUPPORTED if you ask for
 * images and the device has none for these pixels. */
cl_int mcl_resize_plan_create(mcl_runtime *rt, const mcl_resize_desc *desc, mcl_resize_plan **plan);

/* Releases a plan before its runtime does. Work that is already enqueued still runs. `plan` may be
 * NULL. */
void mcl_resize_plan_destroy(mcl_resize_plan *plan);

/* Returns the kind of memory that mcl_resize_enqueue needs for this plan: MCL_RESIZE_BUFFERS or
 * MCL_RESIZE_IMAGES. */
mcl_resize_memory mcl_resize_plan_memory(const mcl_resize_plan *plan);

/* Enqueues one scaling, and returns without waiting for it. If an event in `wait_list` has already
 * failed, the function returns -14 and enqueues nothing.
 *
 * Returns CL_MEM_COPY_OVERLAP if the two pictures overlap, or lie in the same import. Returns
 * CL_INVALID_OPERATION if another thread is using the plan. */
cl_int mcl_resize_enqueue(mcl_resize_plan *plan, const mcl_resize_args *args);

/* Searches for the fastest kernel settings for `desc` on this device, and stores them in the tuning
 * file. Plans that you make afterwards with the same description use them, in any process. The
 * search runs on pictures of its own, and accepts only settings that change no byte of the result.
 *
 * `options` gives the time budget and the progress callbacks, as for mcl_tune_search. This function
 * supplies `reset`, `run` and `check` itself, and refuses yours. `options` and `report` may be
 * NULL. */
cl_int mcl_resize_tune(mcl_runtime *rt, const mcl_resize_desc *desc, const mcl_tune_desc *options,
                       mcl_tune_report *report);

/* Returns a filter's name, such as "bilinear", as a static string. Returns NULL for a value that is
 * not a filter. */
const char *mcl_resize_filter_name(mcl_resize_filter filter);

/* Finds the filter that has this name. For an unknown name, the function returns
 * MCL_ERROR_BAD_DATA, and the message lists the filters. */
cl_int mcl_resize_filter_parse(const char *name, mcl_resize_filter *filter);

MCL_END_DECLS

#endif

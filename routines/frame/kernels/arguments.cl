/* The structs that the host passes to the kernels. This file is both OpenCL C and C11.
 *
 * A position in a frame is a fixed-point number with 16 bits of fraction, and pixel n's centre is
 * at n. A float would be too coarse at the far side of a large frame. Pairs are x, y. */

#ifndef MALICL_FRAME_ARGUMENTS_CL
#define MALICL_FRAME_ARGUMENTS_CL

#ifdef __OPENCL_VERSION__
typedef uint frame_uint;
#else
typedef cl_uint frame_uint;
#endif

#define FRAME_ONE 65536

/* The values of FILTER and of TYPE. */
#define FRAME_BILINEAR 0
#define FRAME_NEAREST 1
#define FRAME_ANTIALIASED 2
#define FRAME_FLOATS 0
#define FRAME_HALVES 1
#define FRAME_LEVELS 2
#define FRAME_QUANTISED 3

/* The bits of frame_region.flags. */
#define FRAME_WARPED 1
#define FRAME_TRANSPOSED 2 /* the output's x runs along the frame's y */
#define FRAME_ON_GRID 4    /* every position is a whole number of eighths of a pixel */

#define FRAME_WINDOW_BYTES 67 /* the upright kernels need rows of at least this many */
#define FRAME_WIDEST_WARP 16  /* an antialiased warp widens its filter by at most this factor */

/* A kernel reads a frame through up to three views: the luma or RGB, and one or two of chroma. */
typedef struct frame_source {
    frame_uint offset[3], stride[3];
    int size[2], chroma_size[2];
    int chroma_origin[2]; /* the position of the first chroma sample */
} frame_source;

/* The position of the point that is t half pixels from the output's edge is
 * origin + t * step. Both have 16 more bits of fraction, in their `_low` members. */
typedef struct frame_axis {
    frame_uint origin, origin_low, step, step_low;
} frame_axis;

/* One entry of the batch. */
typedef struct frame_region {
    int first[2], last[2]; /* the crop's corner pixels */
    int begin[2], end[2];  /* the output pixels that are no padding */
    frame_axis axes[2];    /* of the frame */
    float ratio[2];        /* the frame's pixels for each output pixel */
    int flags;

    /* A warp takes half pixels from the output's centre to pixels from `anchor`. Small numbers on
     * both sides keep a float's rounding small. */
    float warp[9];
    int anchor[2];
} frame_region;

typedef struct frame_target {
    frame_uint offset, stride;               /* in bytes, as are the next two rows */
    frame_uint channel_stride, entry_stride; /* of a tensor */
    frame_uint chroma_offset, chroma_stride; /* of NV12 */
    int chroma_origin[2];                    /* of NV12, in half pixels from the edge */
    int size[2];
    int rows;       /* that a work-item makes */
    int chroma_top; /* the work-items' row where the chroma of NV12 starts */
} frame_target;

/* Each row of `matrix` makes one output channel, from 0 to 1, of three samples and a constant. */
typedef struct frame_colour {
    float matrix[3][4];
    float pad[3];
    float gain[4], bias[4]; /* from a channel to the stored value */
    float least, most;      /* of a quantised value */
    int keeps_luma; /* the first channel needs only the first sample, and the others do not need it
                     */
} frame_colour;

#endif

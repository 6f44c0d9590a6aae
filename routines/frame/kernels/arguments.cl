/* The structs that the host passes to the kernels. This file is both OpenCL C and C11.
 *
 * A position in a frame is a fixed-point number with 16 bits of fraction, and pixel n's centre is
 * at n. A float would be too coarse at the far side of a large frame. Pairs are x, y. */

#ifndef MALICL_FRAME_ARGUMENTS_CL
#define MALICL_FRAME_ARGUMENTS_CL

/* Mesa 25.0 moves a struct to memory if a helper names its first member or an array in it. So each
 * struct starts with an unused member, and the host's arrays are vectors for the kernels. There is
 * no padding. */
#ifdef __OPENCL_VERSION__
#define FRAME_ARRAY(type, name, count) type##count name
#define FRAME_MATRIX(name) float4 name##0, name##1, name##2
#define FRAME_AXES(name) uint4 name##0, name##1
#define ELEMENT(vector, i)                                                                         \
    ((i) == 0 ? (vector).x : (i) == 1 ? (vector).y : (i) == 2 ? (vector).z : (vector).w)
#define ON(axis, pair) ((axis) ? (pair).y : (pair).x)
typedef uint frame_uint;
#else
#define FRAME_ARRAY(type, name, count) cl_##type name[count]
#define FRAME_MATRIX(name) cl_float name[3][4]
#define FRAME_AXES(name) frame_axis name[2]
typedef cl_uint frame_uint;
#endif

#define FRAME_ONE 65536
#define FRAME_MAX_SIDE 16384 /* as MCL_FRAME_MAX_SIDE */

/* The values of FILTER. */
#define FRAME_BILINEAR 0
#define FRAME_NEAREST 1
#define FRAME_ANTIALIASED 2
#define FRAME_BICUBIC 3

/* The samples in a texel of chroma. */
#define FRAME_CHROMA_PLANES 1 /* as in I420 */
#define FRAME_CHROMA_PAIRS 2  /* as in NV12 */
#define FRAME_CHROMA_PACKED 4 /* as in YUYV */

/* The bits of frame_region.flags. */
#define FRAME_WARPED 1
#define FRAME_TRANSPOSED 2 /* the output's x runs along the frame's y */
#define FRAME_OVERHANGS 4  /* a crop that is not warped reaches past the frame's edge */

#define FRAME_UPRIGHT_BYTES 4 /* the upright kernels need rows of at least this many */
#define FRAME_WIDEST_WARP 16  /* a warp widens its filter by at most this factor */

/* A kernel reads a frame through up to three views: the luma or RGB, and one or two of chroma. */
typedef struct frame_source {
    FRAME_ARRAY(int, unused, 2);
    FRAME_ARRAY(int, size, 2);
    FRAME_ARRAY(int, chroma_size, 2);
    FRAME_ARRAY(int, chroma_origin, 2); /* the position of the first chroma sample */
    FRAME_ARRAY(uint, offset, 4);
    FRAME_ARRAY(uint, stride, 4);
} frame_source;

/* The position of the point that is t half pixels from the output's edge is
 * origin + t * step. Both have 16 more bits of fraction, in their `_low` members. */
typedef struct frame_axis {
    frame_uint origin, origin_low, step, step_low;
} frame_axis;

/* One entry of the batch. */
typedef struct frame_region {
    int unused, flags;
    /* The crop's pixels before `first` (the low 16 bits), and those after `last`. */
    FRAME_ARRAY(uint, overhang, 2);
    FRAME_ARRAY(int, first, 2); /* the corner pixels of the crop's part of the frame */
    FRAME_ARRAY(int, last, 2);
    FRAME_ARRAY(int, begin, 2); /* the output pixels that are no padding */
    FRAME_ARRAY(int, end, 2);
    FRAME_AXES(axes);             /* of the frame */
    FRAME_ARRAY(float, ratio, 2); /* the frame's pixels for each output pixel */

    /* A warp takes half pixels from the output's centre to pixels from `anchor`. Small numbers on
     * both sides keep a float's rounding small. */
    FRAME_ARRAY(int, anchor, 2);
    FRAME_MATRIX(warp);
} frame_region;

typedef struct frame_target {
    FRAME_ARRAY(int, unused, 2);
    frame_uint offset, stride;               /* in bytes, as are the next two rows */
    frame_uint channel_stride, entry_stride; /* of a tensor */
    frame_uint chroma_offset, chroma_stride; /* of NV12 */
    FRAME_ARRAY(int, chroma_origin, 2);      /* of NV12, in half pixels from the edge */
    FRAME_ARRAY(int, size, 2);
    int rows;       /* that a work-item makes */
    int chroma_top; /* the work-items' row where the chroma of NV12 starts */
} frame_target;

/* Each row of `matrix` makes one output channel, from 0 to 1, of three samples and a constant. */
typedef struct frame_colour {
    int unused;
    /* Whether the first channel needs only the first sample, and the others do not need it. */
    int keeps_luma;
    float least, most; /* of a quantised value */
    FRAME_MATRIX(matrix);
    FRAME_ARRAY(float, pad, 4);
    FRAME_ARRAY(float, gain, 4); /* from a channel to the stored value */
    FRAME_ARRAY(float, bias, 4);
} frame_colour;

#endif

/* Turns camera and decoder frames into pictures and tensors. One kernel crops, scales or warps,
 * converts the colour, normalises and stores, with no picture in between.
 *
 * A frame (mcl_frame) says where a picture's planes lie in memory. A plan (mcl_frame_plan) holds
 * the kernels for one pixel format, filter and kind of output. Make one frame for each of the
 * camera's buffers and one plan, and then call mcl_frame_enqueue for every picture that arrives. */
#ifndef MALICL_FRAME_H
#define MALICL_FRAME_H

#include <malicl/malicl.h>

MCL_BEGIN_DECLS

#define MCL_FRAME_MAX_SIDE 16384        /* pixels on a side of a frame or of an output */
#define MCL_FRAME_MAX_BYTES UINT32_MAX  /* a plane or an output must end within this many bytes */
#define MCL_FRAME_MAX_PLANES 3          /* of one frame */
#define MCL_FRAME_CROPS_PER_LAUNCH 1024 /* a larger batch takes several launches */

/* ---- Frames ---- */

/* The layouts are those of Linux and FFmpeg. For an odd size, the chroma's size is rounded up. */
typedef enum mcl_frame_format {
    MCL_FRAME_NV12,   /* 4:2:0. A plane of Y, and a plane of U,V pairs */
    MCL_FRAME_NV21,   /* as NV12, with V,U pairs */
    MCL_FRAME_NV16,   /* as NV12, but 4:2:2 */
    MCL_FRAME_NV61,   /* as NV21, but 4:2:2 */
    MCL_FRAME_NV24,   /* as NV12, but 4:4:4 */
    MCL_FRAME_I420,   /* 4:2:0. Planes of Y, U and V */
    MCL_FRAME_YV12,   /* 4:2:0. Planes of Y, V and U */
    MCL_FRAME_I422,   /* as I420, but 4:2:2 */
    MCL_FRAME_I444,   /* as I420, but 4:4:4 */
    MCL_FRAME_I411,   /* as I420, but 4:1:1 */
    MCL_FRAME_YUYV,   /* 4:2:2. One plane of Y0,U,Y1,V */
    MCL_FRAME_YVYU,   /* 4:2:2. One plane of Y0,V,Y1,U */
    MCL_FRAME_UYVY,   /* 4:2:2. One plane of U,Y0,V,Y1 */
    MCL_FRAME_P010,   /* as NV12, with each sample in the top 10 bits of a 16-bit word */
    MCL_FRAME_NV15,   /* as NV12, with four 10-bit samples packed into five bytes */
    MCL_FRAME_I010,   /* as I420, with each sample in the low 10 bits of a 16-bit word */
    MCL_FRAME_I210,   /* as I010, but 4:2:2 */
    MCL_FRAME_I410,   /* as I010, but 4:4:4 */
    MCL_FRAME_I012,   /* as I010, with 12 bits */
    MCL_FRAME_I212,   /* as I210, with 12 bits */
    MCL_FRAME_I412,   /* as I410, with 12 bits */
    MCL_FRAME_I016,   /* as I010, with all 16 bits */
    MCL_FRAME_I216,   /* as I210, with all 16 bits */
    MCL_FRAME_I416,   /* as I410, with all 16 bits */
    MCL_FRAME_GREY,   /* one plane of bytes */
    MCL_FRAME_GREY10, /* one plane, with each sample in the low 10 bits of a 16-bit word */
    MCL_FRAME_GREY12, /* the same, with 12 bits */
    MCL_FRAME_GREY16, /* the same, with all 16 bits */
    MCL_FRAME_RGB,    /* one plane of R,G,B bytes */
    MCL_FRAME_BGR,    /* one plane of B,G,R bytes */
    MCL_FRAME_RGBA,   /* as RGB, with a fourth byte of alpha */
    MCL_FRAME_BGRA,   /* as BGR, with a fourth byte of alpha */
    MCL_FRAME_RGBX,   /* as RGB, with a fourth byte that is ignored */
    MCL_FRAME_BGRX    /* as BGR, with a fourth byte that is ignored */
} mcl_frame_format;

/* Each is the matrix alone: the primaries and the transfer curve are left as they are. */
typedef enum mcl_frame_matrix {
    /* A guess. Full range means JPEG, and so BT.601. Limited range is BT.709 from 1280 columns or
     * 720 rows up, and BT.601 below that. */
    MCL_FRAME_MATRIX_BY_SIZE,
    MCL_FRAME_BT601,    /* JPEG, webcams and standard-definition video */
    MCL_FRAME_BT709,    /* high-definition video */
    MCL_FRAME_BT2020,   /* ultra-high-definition video, with luminance that is not constant */
    MCL_FRAME_SMPTE240M /* early high-definition video */
} mcl_frame_matrix;

/* The codes that stand for black and for white. */
typedef enum mcl_frame_range {
    MCL_FRAME_RANGE_BY_FORMAT, /* limited for YUV, and full for grey and RGB */
    MCL_FRAME_LIMITED,         /* black is 16 and white is 235, as in most video */
    MCL_FRAME_FULL             /* black is 0 and white is 255, as in JPEG */
} mcl_frame_range;

/* Where a chroma sample lies among the pixels that share it. */
typedef enum mcl_frame_siting {
    MCL_FRAME_SITED_LEFT,    /* on the left column, between the rows: H.264 and HEVC */
    MCL_FRAME_SITED_CENTRE,  /* in the middle: JPEG */
    MCL_FRAME_SITED_TOP_LEFT /* on the top left pixel */
} mcl_frame_siting;

/* Where one plane of a frame lies. */
typedef struct mcl_frame_plane {
    /* A buffer, such as an imported dma_buf. NULL means the memory of the plane before.
     * Instead of buffers, all the planes may be 2D images of CL_R, CL_RG or CL_RGBA. */
    cl_mem memory;
    /* The bytes before the first row. If `memory` is NULL too, 0 means after the plane before. */
    size_t offset;
    /* The bytes from one row to the next. By default the first plane has no padding, and the
     * strides of the others follow from its stride. */
    size_t stride;
} mcl_frame_plane;

/* The format, size and planes of one frame. */
typedef struct mcl_frame_desc {
    mcl_frame_format format;
    size_t width, height; /* in pixels, without padding */
    mcl_frame_plane planes[MCL_FRAME_MAX_PLANES];
    size_t rows; /* the first plane's padded height, such as 1088. It sets the default offsets */

    /* Grey and RGB take a range, but no matrix or siting. */
    mcl_frame_matrix matrix;
    mcl_frame_range range;
    mcl_frame_siting siting;

    bool no_images; /* read the buffers directly, even where the texture unit could read them */
} mcl_frame_desc;

typedef struct mcl_frame mcl_frame; /* the memory of one frame, with its description */

/* Makes a frame that `rt` owns. The frame retains the planes' memory and copies nothing, so each
 * mcl_frame_enqueue reads what the memory holds when its kernel runs. If a plane does not fit its
 * memory, the call returns CL_INVALID_VALUE, and if two planes overlap, CL_MEM_COPY_OVERLAP. The
 * message names the plane. */
cl_int mcl_frame_create(mcl_runtime *rt, const mcl_frame_desc *desc, mcl_frame **frame);

/* Releases a frame before its runtime does. Work that is enqueued still runs. Accepts NULL. */
void mcl_frame_destroy(mcl_frame *frame);

/* Replaces the default offsets and strides in `desc` with their values. It needs no memory and no
 * device. `*size` receives the bytes in a buffer that holds all the planes with their padding. */
cl_int mcl_frame_lay_out(mcl_frame_desc *desc, size_t *size);

/* Replaces the default matrix and range in `desc` with those that mcl_frame_create would take. The
 * matrix stays 0 for grey and RGB, which have none. */
cl_int mcl_frame_settle_colour(mcl_frame_desc *desc);

/* Returns "nv12" and so on, as a static string, or NULL past the last format. */
const char *mcl_frame_format_name(mcl_frame_format format);

/* Reads such a name, or one that FFmpeg, V4L2 or GStreamer has for the format, in any letter case.
 * For an unknown name it returns MCL_ERROR_BAD_DATA, and the message lists the formats. */
cl_int mcl_frame_format_parse(const char *name, mcl_frame_format *format);

/* Does the same for `desc->format`, and also takes FFmpeg's names for JPEG's colours, such as
 * "yuvj420p". Those set the full range and centred chroma too. */
cl_int mcl_frame_desc_parse_format(const char *name, mcl_frame_desc *desc);

/* ---- Geometry ---- */

typedef enum mcl_frame_fit {
    MCL_FRAME_STRETCH,     /* scale each axis to fill the output */
    MCL_FRAME_LETTERBOX,   /* keep the shape and pad the rest, rounding as Ultralytics does */
    MCL_FRAME_CENTRE_CROP, /* keep the shape and cut off the rest, rounding as torchvision does */
    MCL_FRAME_TOP_LEFT     /* a letterbox at the top left, rounded down as for YOLOX and SCRFD */
} mcl_frame_fit;

/* A rectangle of a frame, and how it becomes one entry of the output. The rectangle is cut out,
 * turned, mirrored and fitted, in that order. A zeroed crop stretches the whole frame. */
typedef struct mcl_frame_crop {
    /* If all four are 0, the rectangle is the whole frame. It may reach past the frame's edges, and
     * that part of it is padding. No number may be further from 0 than MCL_FRAME_MAX_SIDE. */
    ptrdiff_t x, y;
    size_t width, height;
    int quarter_turns; /* clockwise. A negative number turns the other way */
    bool mirror;       /* swap left and right. With two quarter turns, top and bottom */
    mcl_frame_fit fit;

    /* For MCL_FRAME_CENTRE_CROP, the length that the shorter side is scaled to, as in torchvision's
     * Resize(256). By default the rectangle is scaled until it just covers the output. */
    size_t short_side;

    /* Optional, instead of turns, a mirror, a fit and a pixel shape: nine numbers, row by row,
     * which take the rectangle's pixels to the output's. OpenCV's warpPerspective takes the same
     * matrix. For an affine warp, the last row is 0, 0, 1. What lies outside the rectangle becomes
     * padding. */
    const double *warp;

    /* The width and the height of one of the frame's pixels, such as 4 and 3, up to a million each.
     * A fit that keeps the shape needs them. By default pixels are square. */
    unsigned pixel_shape[2];
} mcl_frame_crop;

/* In points and boxes, pixel (0, 0) covers the square from (0, 0) to (1, 1). */
typedef struct mcl_frame_point {
    double x, y;
} mcl_frame_point;

/* A rectangle, by its four edges. */
typedef struct mcl_frame_box {
    double left, top, right, bottom;
} mcl_frame_box;

/* Where a crop lands in the output. */
typedef struct mcl_frame_placement {
    /* The scaled rectangle, in the output's pixels. A centre crop reaches past the output's edges.
     * For a warp, this is the whole output. */
    mcl_frame_box box;
    double to_source[9]; /* the matrix, row by row, from the output's points to the frame's */
} mcl_frame_placement;

/* Finds the placement that mcl_frame_enqueue uses for these sizes. `crop` may be NULL. */
cl_int mcl_frame_place(size_t frame_width, size_t frame_height, const mcl_frame_crop *crop,
                       size_t output_width, size_t output_height, mcl_frame_placement *placement);

/* Maps a point of the output back to the frame. A point in the padding lands outside the crop. */
mcl_frame_point mcl_frame_point_to_source(const mcl_frame_placement *placement,
                                          mcl_frame_point point);

/* Maps a box, such as a detection, back to the least box of the frame that holds its corners. */
mcl_frame_box mcl_frame_box_to_source(const mcl_frame_placement *placement, mcl_frame_box box);

/* ---- Plans ---- */

typedef enum mcl_frame_filter {
    MCL_FRAME_BILINEAR,    /* blends four pixels, as OpenCV's INTER_LINEAR does */
    MCL_FRAME_NEAREST,     /* takes the pixel under each output pixel's centre */
    MCL_FRAME_ANTIALIASED, /* widens the blend when shrinking, as Pillow and torchvision do */
    MCL_FRAME_BICUBIC      /* Pillow's BICUBIC, which widens too */
} mcl_frame_filter;

/* What a plan writes. */
typedef enum mcl_frame_output {
    MCL_FRAME_TO_RGB,
    MCL_FRAME_TO_BGR,
    MCL_FRAME_TO_RGBA, /* alpha is the frame's own, or else opaque */
    MCL_FRAME_TO_BGRA,
    MCL_FRAME_TO_GREY, /* the luma of a YUV frame, or 0.299 R + 0.587 G + 0.114 B */
    MCL_FRAME_TO_NV12  /* into another frame. It takes no type, layout, mean or std */
} mcl_frame_output;

/* With `level` from 0 to 255, a normalised value is (level / 255 - mean) / std. */
typedef mcl_type mcl_frame_type;
#define MCL_FRAME_F32 MCL_F32 /* the normalised value */
#define MCL_FRAME_F16 MCL_F16 /* the same. The device need not have cl_khr_fp16 */
#define MCL_FRAME_I8 MCL_I8   /* the normalised value / scale + zero_point, rounded and saturated */
#define MCL_FRAME_U8 MCL_U8   /* the level, rounded. With a `scale`, it is quantised as i8 is */

/* The order of a tensor's axes. */
typedef enum mcl_frame_layout {
    MCL_FRAME_NCHW, /* a plane for each channel */
    MCL_FRAME_NHWC  /* a pixel's channels side by side, as in a picture */
} mcl_frame_layout;

/* What a plan takes, and what it makes of it. */
typedef struct mcl_frame_plan_desc {
    mcl_frame_format format; /* of the frames that the plan will read */
    mcl_frame_filter filter;
    mcl_frame_output output;
    mcl_type type; /* any but MCL_I32 */
    mcl_frame_layout layout;

    /* These three are in the order R, G, B, whatever the output's order. Grey takes just the
     * first. Plain levels, which are u8 without a scale, take no mean or std. */
    float mean[3];
    float std[3];   /* the default is 1, 1, 1 */
    uint8_t pad[3]; /* the padding's levels. The default is black, and Ultralytics uses 114 */

    float scale; /* required for MCL_FRAME_I8 */
    int zero_point;
} mcl_frame_plan_desc;

/* The frame, the crops and the output of one call. */
typedef struct mcl_frame_args {
    const mcl_frame *src;

    /* Each crop makes one entry of the batch. If `crops` is NULL, the one entry is the whole frame,
     * stretched. If `crops` is set and `crop_count` is 0, nothing is written. */
    const mcl_frame_crop *crops;
    size_t crop_count;

    size_t width, height; /* of an entry. If both are 0, the size of `dst_frame`, or of `src` */
    cl_mem dst;           /* a buffer for the whole batch */
    size_t dst_offset;    /* in bytes, and a multiple of the type's size */
    size_t dst_stride;    /* the same, from row to row. By default, rows have no padding */

    /* For MCL_FRAME_TO_NV12, instead of `dst`: an NV12 frame in buffers, which takes one crop.
     * The output has that frame's matrix, range and siting. */
    const mcl_frame *dst_frame;

    const cl_event *wait_list;
    cl_uint wait_count;
    cl_event *event; /* optional: receives the last command's event, which the caller owns */

    /* Optional: makes the call wait, and receives the time that its kernels took, by the clock that
     * mcl_runtime_clock names. */
    double *kernel_ms;
} mcl_frame_args;

typedef struct mcl_frame_plan mcl_frame_plan; /* the kernels for one conversion */

/* Makes a plan that `rt` owns, and compiles its kernels. An option that would have no effect, or a
 * mean and std that would overflow the type, gets CL_INVALID_VALUE. */
cl_int mcl_frame_plan_create(mcl_runtime *rt, const mcl_frame_plan_desc *desc,
                             mcl_frame_plan **plan);

/* Releases a plan before its runtime does. Work that is enqueued still runs. Accepts NULL. */
void mcl_frame_plan_destroy(mcl_frame_plan *plan);

/* Returns the bytes in one entry of the batch, with unpadded rows, or SIZE_MAX on overflow. */
size_t mcl_frame_entry_size(const mcl_frame_plan_desc *desc, size_t width, size_t height);

/* Enqueues the work on the runtime's queue, and does not wait for it. Sizes, crops, matrices and
 * frames may change from call to call, and that neither compiles nor allocates. The arguments are
 * copied, so you may change them as soon as the call returns.
 *
 * Returns CL_MEM_COPY_OVERLAP if the output overlaps the frame, or lies in the same import. Returns
 * CL_INVALID_OPERATION if another thread is using the plan. */
cl_int mcl_frame_enqueue(mcl_frame_plan *plan, const mcl_frame_args *args);

/* Checks a call and compiles its kernels, but enqueues nothing. Only a frame whose planes are your
 * own images can need a kernel that the plan does not have from the start. */
cl_int mcl_frame_prepare(mcl_frame_plan *plan, const mcl_frame_args *args);

/* Tells whether the texture unit would read the frame in this call, and enqueues nothing. On a Mali
 * it does if the driver can lay a 2D image over every plane, unless buffers suit the work better.
 * A call that would fail gives false. */
bool mcl_frame_uses_images(mcl_frame_plan *plan, const mcl_frame_args *args);

MCL_END_DECLS

#endif

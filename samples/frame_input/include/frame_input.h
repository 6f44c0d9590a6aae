/* The frames that a sample works on: a picture, y4m or raw video in a file or a pipe, a camera, or
 * frames that the sample paints itself. They pass through a ring, so several are in flight.
 *
 *     const option_row options[] = {FRAME_INPUT_OPTIONS(&flags), ..., {0}};
 *     ...
 *     MCL_TRY(frame_input_open(s, &flags, &painter, &input));
 *     ... make a plan for input->layout.format, and give each crop input->pixel_shape ...
 *     MCL_TRY(frame_input_stream(input, &(frame_input_work){result_size, process, consume, user}));
 *     ... save the results ...
 *     return frame_input_finish(input);
 *
 * List `malicl::imageio frame_input` among the sample's LIBRARIES. */
#ifndef FRAME_INPUT_H
#define FRAME_INPUT_H

#include "sample.h"

#include <malicl/frame.h>

/* ---- The command line ---- */

#define FRAME_INPUT_OPERAND "[PICTURE|VIDEO|/dev/videoN|-]"

/* A flag that was not given is 0. */
typedef struct frame_input_flags {
    const char *format;
    size_t size[2], stride, rows, frame_size;
    mcl_frame_plane planes[MCL_FRAME_MAX_PLANES];
    size_t plane_count;
    mcl_frame_matrix matrix;
    mcl_frame_range range;
    mcl_frame_siting siting;
    bool has_siting;
    size_t frames, in_flight;
} frame_input_flags;

/* clang-format off */
#define FRAME_INPUT_OPTIONS(flags)                                                                 \
    {"--frames", "N", option_positive, &(flags)->frames, "stop after so many frames"},             \
    {"--in-flight", "N", option_positive, &(flags)->in_flight, "frames in the ring (default: 2)"}, \
    {"--format", "NAME", option_text, &(flags)->format,                                            \
     "of raw frames or to ask of a camera: nv12, yuv420p, YUY2 and so on"},                        \
    {"--input-size", "WxH", option_extent, (flags)->size,                                          \
     "of raw or built-in frames, or to ask of a camera"},                                          \
    {"--stride", "BYTES", option_positive, &(flags)->stride,                                       \
     "from one row of a raw frame's first plane to the next"},                                     \
    {"--rows", "N", option_positive, &(flags)->rows, "the padded height of that plane"},           \
    {"--plane", "OFFSET,STRIDE", option_append,                                                    \
     OPTION_LIST((flags)->planes, &(flags)->plane_count, frame_input_parse_plane),                 \
     "or where a raw frame's next plane lies, in bytes"},                                          \
    {"--frame-size", "BYTES", option_positive, &(flags)->frame_size,                               \
     "from one raw frame to the next"},                                                            \
    {"--matrix", "NAME", frame_input_parse_matrix, flags,                                          \
     "601, 709, 2020 or 240m (default: the camera's, or else a guess)"},                           \
    {"--range", "NAME", frame_input_parse_range, flags,                                            \
     "limited or full (default: the input's, or else limited for YUV)"},                           \
    {"--siting", "NAME", frame_input_parse_siting, flags,                                          \
     "of a file's chroma: left, centre or top-left (default: the input's, or left)"}
/* clang-format on */

/* What --mean or --std gave: one number for all of R, G and B, or three. */
typedef struct frame_input_colour {
    bool given;
    float rgb[3];
} frame_input_colour;
cl_int frame_input_parse_colour(const char *text, void *colour);
cl_int frame_input_check_normalisation(const frame_input_colour *mean,
                                       const frame_input_colour *std);

cl_int frame_input_parse_plane(const char *text, void *plane);
cl_int frame_input_parse_matrix(const char *text, void *flags);
cl_int frame_input_parse_range(const char *text, void *flags);
cl_int frame_input_parse_siting(const char *text, void *flags);

/* ---- Opening ---- */

/* The frames for a command line that names no input. */
typedef struct frame_painter {
    const char *name;
    mcl_frame_desc layout; /* --input-size replaces its size */
    size_t frames;         /* and --frames this number */
    /* Writes all of one frame, whose planes have no padding. */
    cl_int (*paint)(const mcl_frame_desc *layout, uint64_t number, void *data, void *user);
    void *user;
} frame_painter;

typedef struct frame_input {
    const char *name;        /* for messages */
    mcl_frame_desc layout;   /* of every frame: the format, the size and the colours */
    unsigned pixel_shape[2]; /* for mcl_frame_crop; zeros if the pixels are square */
    bool is_picture;         /* and so has one frame */
} frame_input;

/* Opens the sample's operand, or else the painter. The sample's runtime owns the result. A flag
 * that does not suit that kind of input is SAMPLE_BAD_USAGE. */
cl_int frame_input_open(sample *s, const frame_input_flags *flags, const frame_painter *painter,
                        frame_input **input);

/* ---- Streaming ---- */

typedef struct frame_input_work {
    size_t result_size; /* the bytes of each frame's `output` */

    /* Enqueues the work from `frame` to `slot->output`, and does not wait for it. */
    cl_int (*process)(const mcl_frame *frame, const mcl_ring_frame *slot, void *user);
    /* Is called when that work has ended, in order, with the result in `slot->out.data`. */
    mcl_ring_fn consume;
    void *user;
} frame_input_work;

/* Streams to the end of the input, and shows progress on a terminal. Ctrl-C ends a pipe or a
 * camera. A fault of the input after the first frame ends the stream too, but the call succeeds, so
 * that the results so far can be saved. */
cl_int frame_input_stream(frame_input *input, const frame_input_work *work);

/* During `process`, after mcl_frame_enqueue with `args`: waits, and compares the output with a
 * reference on the CPU. `args` gives its crops and its size, and has no offset or stride. */
cl_int frame_input_check(frame_input *input, const mcl_ring_frame *slot,
                         const mcl_frame_plan_desc *plan, const mcl_frame_args *args);

/* Reports the input, its colours and the stream's speed. Then fails if a fault ended the stream. */
cl_int frame_input_finish(frame_input *input);

#endif

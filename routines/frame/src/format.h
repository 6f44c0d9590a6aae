/* What each pixel format holds. kernels/texels.cl explains views and texels. */
#ifndef MALICL_FRAME_FORMAT_H
#define MALICL_FRAME_FORMAT_H

#include <malicl/frame.h>
#include <malicl/operand.h>

#include "../kernels/arguments.cl"

typedef struct frame_format {
    const char *name;
    const char *plane_names[MCL_FRAME_MAX_PLANES];
    unsigned bits;           /* that a sample takes up */
    unsigned mask;           /* those of them that hold its value */
    unsigned first_samples;  /* in a texel of the first view */
    unsigned chroma_samples; /* in a texel of the second; 0, or a FRAME_CHROMA_ value */
    unsigned shift[2];       /* from a column and a row to those of their chroma */
    bool swapped;            /* V comes before U, or B before R */
    bool luma_second;        /* in its texel */
    bool alpha;              /* is the fourth sample */
} frame_format;

/* One view of a frame. */
typedef struct frame_view {
    size_t plane, samples, width, height;
} frame_view;

/* Fails for a value outside the enumeration. */
cl_int mcl_frame_format_find(mcl_frame_format format, const frame_format **row);

size_t mcl_frame_plane_count(const frame_format *format);
size_t mcl_frame_view_count(const frame_format *format);
frame_view mcl_frame_view(const frame_format *format, size_t index, size_t width, size_t height);

size_t mcl_frame_row_bytes(const frame_format *format, frame_view view);

/* Whether an image can hold each of the format's views. */
bool mcl_frame_format_has_images(const frame_format *format);

/* Where the samples of a plane lie in its buffer. The plane's defaults have been filled in. */
mcl_operand mcl_frame_plane_bytes(const frame_format *format, const mcl_frame_desc *desc,
                                  size_t plane);

/* Fails unless both sides are from 1 to MCL_FRAME_MAX_SIDE. `name` starts the message. */
cl_int mcl_frame_check_sides(const char *name, size_t width, size_t height);

#endif

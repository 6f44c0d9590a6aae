/* What the files of this library share. */
#ifndef FRAME_INPUT_SOURCE_H
#define FRAME_INPUT_SOURCE_H

#include "frame_input.h"
#include "speed.h"

#include <malicl/camera.h>
#include <malicl/imageio.h>

#define BAD(...) MCL_FAIL(MCL_ERROR_BAD_DATA, __VA_ARGS__)
#define USAGE(...) MCL_FAIL(SAMPLE_BAD_USAGE, __VA_ARGS__)

#define Y4M_MAGIC "YUV4MPEG2 "

/* These arguments make y4m of any video. Its matrix is then the one that full range stands for. */
#define FFMPEG_TO_Y4M                                                                              \
    "-vf scale=out_color_matrix=bt601:out_range=pc -pix_fmt yuv420p -f yuv4mpegpipe -"

enum {
    IDLE_MS = 1 /* between two looks at the ring, while a source waits */
};

typedef struct source source;
struct source {
    frame_input shown; /* first, so that either pointer leads to the other */
    sample *s;
    frame_input_flags flags;

    /* Reads the next frame into `data`, or a camera's into `latest`, or else sets `ended`. */
    cl_int (*read)(source *from, void *data);
    size_t frame_size;    /* the bytes that `data` needs */
    uint64_t frames;      /* that have been read */
    uint64_t most_frames; /* or 0 for no limit */
    bool ended, endless, interlaced, guessed_matrix;

    frame_painter painter;
    mcl_picture *picture;
    mcl_camera *camera;
    const mcl_camera_frame *latest;
    int descriptor;
    uint64_t position, total; /* in bytes; a pipe has a total of 0 */

    frame_input_work work;
    mcl_ring *ring;
    mcl_frame *slots[MCL_RING_MAX_DEPTH]; /* the planes in each of the ring's input buffers */
    speed speed;
    bool work_failed; /* while the source waited */
    char fault[1024]; /* why the frames ended early, if they did */
};

/* stream.c. A source that waits calls this again and again. It sets `ended` after a signal. */
cl_int source_idle(source *from);

/* Puts all the planes of a layout, which has no default left in it, in one buffer. */
void source_place(mcl_frame_desc *layout, cl_mem buffer);

/* Prints a remark on standard error. */
void source_note(const char *format, ...) MCL_PRINTF(1, 2);

/* file.c. Opens a picture, y4m or raw frames. "-" is standard input. */
cl_int file_open(source *from, const char *path);

/* y4m.c. Reads the tags that follow the magic, and overwrites the spaces between them. */
cl_int y4m_parse_header(source *from, char *tags);

/* raw.c. Describes raw frames by the flags. A file that has another layout is refused. */
cl_int raw_lay_out(source *from);

/* Adds a likely cause to the message, for raw frames that ended within a frame. */
void raw_add_advice(const source *from);

/* options.c. These are the flags' words. */
const char *matrix_name(mcl_frame_matrix matrix);
const char *range_name(mcl_frame_range range);
const char *siting_name(mcl_frame_siting siting);

#endif

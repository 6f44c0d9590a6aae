/* Where frames come from: y4m or raw frames in a file or a pipe, or the built-in clip. */
#ifndef SOURCE_H
#define SOURCE_H

#include "settings.h"

/* Is called again and again while the source waits for bytes. */
typedef cl_int (*source_idle_fn)(void *user);

typedef struct source {
    size_t frame_size; /* in bytes, with any padding */
    uint64_t frames;   /* whole ones, so far */
    bool ended;        /* at the end, at damage, or by a signal */

    const char *name;
    const mcl_frame_desc *frame;
    bool y4m;
    int descriptor;
    const uint8_t *still;     /* the clip's background, or NULL */
    uint64_t position, total; /* in bytes; a pipe has a total of 0 */
    source_idle_fn idle;
    void *idle_user;
    char damage[512]; /* why the frames ended early, if they did */
} source;

/* Opens `path`, which is "-" for standard input and NULL for the clip. Completes `o->frame`. */
cl_int source_open(mcl_scope *scope, const char *path, settings *o, source *from);

/* Reads the next frame into `data`, or else sets `ended`. Damage fails this call only in the first
 * frame. Later damage just ends the stream, so that the frames before it can be saved. */
cl_int source_read(source *from, void *data, source_idle_fn idle, void *user);

/* Fails if the stream ended at damage. */
cl_int source_outcome(const source *from);

/* Returns how much of the input has been read, from 0 to 1, or -1 if its length is unknown. */
double source_fraction(const source *from);

void source_report(const source *from, report *out);

#endif

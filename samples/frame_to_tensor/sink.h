/* Where tensors go: a .npy file, a picture, standard output, or nowhere. */
#ifndef SINK_H
#define SINK_H

#include "npy.h"
#include "settings.h"

typedef struct sink {
    const settings *settings;
    npy_array batch;  /* one frame's */
    uint64_t entries; /* written so far */
    bool is_npy;
    npy_stream *npy;
    mcl_pixels picture; /* has data only if the output is a picture */
    cl_int (*produce)(void *user);
    void *user;
} sink;

/* Checks the output's name. Nothing is written yet. */
cl_int sink_open(mcl_scope *scope, const settings *o, sink *to);

/* Calls `produce`, which calls sink_write for each frame. An output file appears only if all of
 * that succeeds. Until then, an older file of that name stays as it was. */
cl_int sink_collect(sink *to, cl_int (*produce)(void *user), void *user);
cl_int sink_write(sink *to, const void *batch);

void sink_report(const sink *to, report *out);

#endif

/* The command line. */
#ifndef SETTINGS_H
#define SETTINGS_H

#include "frame_input.h"

#include <malicl/net.h>

#define USAGE(...) MCL_FAIL(SAMPLE_BAD_USAGE, __VA_ARGS__)

/* A number that was not given is 0, and a text is NULL. */
typedef struct settings {
    const char *model, *labels;
    mcl_net_precision precision;
    size_t top, size[2], short_side;
    frame_input_colour mean, std;
    mcl_frame_filter filter;
    bool bgr;
    frame_input_flags input;
} settings;

/* Reads the command line, opens the device, calls `run`, and returns the exit status. */
int settings_run(int argc, char **argv, cl_int (*run)(sample *s, void *settings));

#endif

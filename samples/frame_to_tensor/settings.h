/* The command line, as the descriptions that malicl::frame takes. */
#ifndef SETTINGS_H
#define SETTINGS_H

#include "frame_input.h"

typedef struct settings {
    frame_input_flags input;
    mcl_frame_plan_desc plan;
    mcl_frame_crop crops[MCL_FRAME_CROPS_PER_LAUNCH];
    size_t crop_count;
    size_t size[2];     /* of one entry of the output */
    const char *output; /* NULL for none */
    FILE *raw_output;   /* the real standard output, if `output` is "-" */
    bool tour;          /* nothing was asked for, so the picture shows several kinds of crop */

    int fit, filter; /* an option's word, or -1 if the option was not given */
    bool bgr, warped;
    frame_input_colour mean, std;
    double warp[9];
} settings;

/* Parses the command line into `o`, and calls `run` as sample_main does. */
int settings_run(int argc, char **argv, settings *o, cl_int (*run)(sample *s, void *o));

/* Fills in the defaults that depend on the input. */
cl_int settings_complete(settings *o, const frame_input *input, bool is_clip);

#endif

/* The command line, as the descriptions that malicl::frame takes. */
#ifndef SETTINGS_H
#define SETTINGS_H

#include "sample.h"

#include <malicl/frame.h>

typedef struct settings {
    mcl_frame_desc frame; /* without its memory; a y4m header fills in the rest */
    mcl_frame_plan_desc plan;
    mcl_frame_crop crops[MCL_FRAME_CROPS_PER_LAUNCH];
    size_t crop_count;
    size_t size[2]; /* of one entry of the output */
    size_t in_flight;
    const char *output; /* NULL for none */
    FILE *raw_output;   /* the real standard output, if `output` is "-" */
    bool raw_input;     /* --format was given */
    bool tour;          /* nothing was asked for, so the picture shows several kinds of crop */

    size_t input_size[2];
    int matrix, range, fit, filter; /* an option's word, or -1 if the option was not given */
    bool bgr, warped, normalised;
    double warp[9];
} settings;

/* Parses the command line into `o`, and calls `run` as sample_main does. */
int settings_run(int argc, char **argv, settings *o, cl_int (*run)(sample *s, void *o));

/* Fills in the defaults that depend on the input, once `o->frame` describes it. `input` is NULL for
 * the built-in clip. */
cl_int settings_complete(settings *o, const char *input);

#endif

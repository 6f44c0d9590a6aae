/* Running a capture again, on any device. This runs the code that the capture holds. */
#ifndef MALICL_REPLAY_H
#define MALICL_REPLAY_H

#include "capture.h"

MCL_BEGIN_DECLS

#define MCL_REPLAY_MAX_REPEAT 1000000

typedef struct mcl_replay_desc {
    /* What to change. The default of each is the captured one. */
    const char *source;         /* OpenCL C text, or else... */
    const char *path;           /* ...a file that holds it */
    const char *options;        /* for the compiler */
    size_t global[3], local[3]; /* if any size is set, those left 0 are 1 */
    bool driver_local;          /* the driver chooses the work-group size */

    /* Floats, and the channels of normalized images, pass if they are equal, both NaN, or within
     * absolute_tolerance + tolerance * |captured|. With neither set, their bits must be equal. */
    double tolerance, absolute_tolerance;
    const char *element_type; /* such as "float": for buffers of structs, or of no known type */

    size_t repeat; /* timed runs, after the one that is compared; each starts from the same data */
    void *reserved[8];
} mcl_replay_desc;

typedef struct mcl_replay_report {
    bool from_binary; /* the captured binary ran, as the source was absent or did not build */
    bool compared;    /* false if the captured launch failed, and so left nothing to compare with */
    cl_ulong differences;                          /* elements outside the tolerance */
    size_t first_arg;                              /* where the first of them is: the argument, */
    size_t first_offset;                           /* and the byte in it */
    double max_absolute_error, max_relative_error; /* of floats, within the tolerance or not */
    double kernel_ms, fastest_ms; /* the median and the least, over the timed runs */
    void *reserved[8];
} mcl_replay_report;

/* Runs the capture on `rt`, whose queue must have profiling on if `repeat` is set. Outputs that
 * differ are MCL_ERROR_WRONG_RESULT: the message then names the first difference, and `report` is
 * complete. A device that lacks what the launch needs is MCL_ERROR_UNSUPPORTED.
 * It leaves nothing behind in `rt`. `desc` and `report` may be NULL. */
cl_int mcl_capture_replay(mcl_runtime *rt, const mcl_capture *capture, const mcl_replay_desc *desc,
                          mcl_replay_report *report);

MCL_END_DECLS

#endif

/* Runs a capture again, on any device. This runs the code that the capture holds, so replay only
 * files that you would run as a program. */
#ifndef MALICL_REPLAY_H
#define MALICL_REPLAY_H

#include "capture.h"

MCL_BEGIN_DECLS

#define MCL_REPLAY_MAX_REPEAT 1000000 /* the most timed runs */

/* What a replay changes, and how it compares and times. */
typedef struct mcl_replay_desc {
    /* These change the launch. A member that is left at zero keeps what was captured. */
    const char *source;         /* OpenCL C text to build in place of the captured source */
    const char *path;           /* or a file that holds such text */
    const char *options;        /* build options */
    size_t global[3], local[3]; /* if you set one size of the three, those left at 0 become 1 */
    bool driver_local;          /* lets the driver choose the work-group size */

    /* A float, or a channel of a normalized image, passes if it differs from the captured value by
     * at most absolute_tolerance + tolerance * |captured|, or if both are NaN. If neither tolerance
     * is set, every bit must match. */
    double tolerance, absolute_tolerance;
    /* A type such as "float". It applies to buffers whose declaration does not say what they hold:
     * those of char, uchar, void or a struct, and those whose type the driver would not tell. */
    const char *element_type;

    /* The number of timed runs, after the run that is compared. Each starts from the same data. */
    size_t repeat;
    /* Rounds the global size up to whole work-groups. Set it only if the kernel ignores the
     * work-items past its data. */
    bool round_up;
} mcl_replay_desc;

/* What a replay found. */
typedef struct mcl_replay_report {
    bool from_binary; /* the captured binary ran, because the source is absent or did not build */
    bool compared;    /* false if the captured launch failed, or an edit had no write to repeat */
    cl_ulong differences; /* the number of elements outside the tolerance */
    size_t first_arg;     /* the argument that holds the first difference */
    size_t first_offset;  /* the byte offset of that difference in the argument */
    double max_absolute_error, max_relative_error; /* over all floats, whether they pass or not */
    double kernel_ms, fastest_ms;                  /* the median and the least of the timed runs */
    mcl_clock clock;                               /* the clock that those times are from */
} mcl_replay_report;

/* Runs the capture on `rt`, and releases what it creates there. `desc` and `report` may be NULL.
 *
 * If `desc` changes the launch, matching outputs do not show that it wrote them. So the captured
 * launch and yours also run on memory whose outputs are altered beforehand, and have to agree. To
 * find the outputs, each argument that is not const is altered in turn.
 *
 * If the outputs differ, the status is MCL_ERROR_WRONG_RESULT, the error message names the first
 * difference, and `report` is still filled in. If the device lacks something that the launch needs,
 * the status is MCL_ERROR_UNSUPPORTED. If the queue has no profiling, the runs are timed on the
 * host's clock. */
cl_int mcl_capture_replay(mcl_runtime *rt, const mcl_capture *capture, const mcl_replay_desc *desc,
                          mcl_replay_report *report);

MCL_END_DECLS

#endif

/* The variants of a captured launch that `malicl replay --tune` may try. */
#ifndef CAPTURE_TUNE_SPACE_H
#define CAPTURE_TUNE_SPACE_H

#include "session.h"

#include <malicl/tune.h>

typedef struct tune_request {
    const char *defines[MCL_TUNE_MAX_PARAMETERS]; /* each is NAME=V1,V2,... */
    size_t define_count;
    double seconds;
} tune_request;

/* mcl_session_open. If the source does not build, as when an edit needs a define that is new, each
 * define that the options lack gets its first value. */
cl_int tune_session_open(mcl_runtime *rt, const mcl_capture *capture, const mcl_replay_desc *desc,
                         const tune_request *request, mcl_session *session);

/* The default variant is the launch as `session` has it. The session's runtime owns the texts. */
cl_int tune_space_describe(const mcl_session *session, const tune_request *request,
                           mcl_tune_space *space);

/* The kernel's reqd_work_group_size, or zeros. */
cl_int tune_required_group(const mcl_session *session, size_t required[3]);

#endif

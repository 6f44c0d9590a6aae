/* What `malicl capture` asks of the layer, and the answer: memory that every process of the command
 * maps, so that they count launches together and only one of them captures. */
#ifndef CAPTURE_REQUEST_H
#define CAPTURE_REQUEST_H

#include <limits.h>
#include <stdatomic.h>

#define CAPTURE_REQUEST_VARIABLE "MALICL_CAPTURE_REQUEST" /* the path to map */

enum {
    CAPTURE_NAME_SIZE = 1024,
    CAPTURE_MAX_OTHERS = 64
};

typedef enum capture_state {
    CAPTURE_WAITING, /* for the launch to be enqueued */
    CAPTURE_BEGUN,
    CAPTURE_SAVED,
    CAPTURE_FAILED /* and the layer has said why */
} capture_state;

typedef struct capture_request {
    char kernel[CAPTURE_NAME_SIZE];
    char path[PATH_MAX]; /* absolute */
    unsigned index;

    atomic_bool seen;     /* a process has made an OpenCL call */
    atomic_uint launches; /* of `kernel`, up to the one that was asked for */
    atomic_int state;
    atomic_uint other_count; /* other kernels that were launched, to suggest after a miss */
    char others[CAPTURE_MAX_OTHERS][CAPTURE_NAME_SIZE];
} capture_request;

#endif

/* What each enqueue asks of the device. */
#ifndef TRACER_WORK_H
#define TRACER_WORK_H

#include "call.h"

typedef enum work_kind {
    WORK_NONE, /* no device times are wanted: a marker, say */
    WORK_DISPATCH,
    WORK_TRANSFER,
    WORK_MAP,
    WORK_UNMAP
} work_kind;

/* One end of a transfer: "host", "buffer", "image", "svm" or "pattern". */
typedef struct work_end {
    const char *kind;
    const void *handle;
} work_end;

typedef struct work {
    work_kind kind;
    cl_bool blocking;

    work_end source, destination;
    size_t bytes;
    const size_t *region; /* instead of `bytes`: in pixels if an end is an image */

    cl_kernel kernel;
    cl_uint dimensions;
    const size_t *global, *local;
} work;

/* Records an enqueue. `event` is the program's if `shared`, and otherwise the tracer's or NULL.
 * The pointers in `asked` are only followed if the driver has accepted them. */
void work_record(const call *made, cl_command_queue queue, const work *asked, cl_event event,
                 bool shared);

/* WORK_name initialises a `work` from that call's parameters, as entry_points.inc names them. */
#define HOST(pointer)                                                                              \
    { "host", pointer }
#define BUFFER(mem)                                                                                \
    { "buffer", mem }
#define IMAGE(mem)                                                                                 \
    { "image", mem }
#define SVM(pointer)                                                                               \
    { "svm", pointer }
#define PATTERN                                                                                    \
    { "pattern", NULL }
#define TASK_SIZE ((const size_t[]){1})

/* clang-format off */
#define WORK_clEnqueueReadBuffer        WORK_TRANSFER, blocking, BUFFER(buffer), HOST(ptr), .bytes = size
#define WORK_clEnqueueReadBufferRect    WORK_TRANSFER, blocking, BUFFER(buffer), HOST(ptr), .region = region
#define WORK_clEnqueueReadImage         WORK_TRANSFER, blocking, IMAGE(image), HOST(ptr), .region = region
#define WORK_clEnqueueWriteBuffer       WORK_TRANSFER, blocking, HOST(ptr), BUFFER(buffer), .bytes = size
#define WORK_clEnqueueWriteBufferRect   WORK_TRANSFER, blocking, HOST(ptr), BUFFER(buffer), .region = region
#define WORK_clEnqueueWriteImage        WORK_TRANSFER, blocking, HOST(ptr), IMAGE(image), .region = region
#define WORK_clEnqueueCopyBuffer        WORK_TRANSFER, false, BUFFER(src), BUFFER(dst), .bytes = size
#define WORK_clEnqueueCopyBufferRect    WORK_TRANSFER, false, BUFFER(src), BUFFER(dst), .region = region
#define WORK_clEnqueueCopyImage         WORK_TRANSFER, false, IMAGE(src), IMAGE(dst), .region = region
#define WORK_clEnqueueCopyImageToBuffer WORK_TRANSFER, false, IMAGE(src), BUFFER(dst), .region = region
#define WORK_clEnqueueCopyBufferToImage WORK_TRANSFER, false, BUFFER(src), IMAGE(dst), .region = region
#define WORK_clEnqueueFillBuffer        WORK_TRANSFER, false, PATTERN, BUFFER(buffer), .bytes = size
#define WORK_clEnqueueFillImage         WORK_TRANSFER, false, PATTERN, IMAGE(image), .region = region
#define WORK_clEnqueueSVMMemcpy         WORK_TRANSFER, blocking, SVM(src), SVM(dst), .bytes = size
#define WORK_clEnqueueSVMMemFill        WORK_TRANSFER, false, PATTERN, SVM(ptr), .bytes = size

#define WORK_clEnqueueMapBuffer         WORK_MAP, blocking, BUFFER(buffer), HOST(NULL), .bytes = size
#define WORK_clEnqueueMapImage          WORK_MAP, blocking, IMAGE(image), HOST(NULL), .region = region
#define WORK_clEnqueueSVMMap            WORK_MAP, blocking, SVM(ptr), HOST(ptr), .bytes = size
#define WORK_clEnqueueUnmapMemObject    WORK_UNMAP, false, HOST(ptr), .destination = BUFFER(mem)
#define WORK_clEnqueueSVMUnmap          WORK_UNMAP, false, HOST(ptr), .destination = SVM(ptr)

#define WORK_clEnqueueSVMMemcpyARM      WORK_clEnqueueSVMMemcpy
#define WORK_clEnqueueSVMMemFillARM     WORK_clEnqueueSVMMemFill
#define WORK_clEnqueueSVMMapARM         WORK_clEnqueueSVMMap
#define WORK_clEnqueueSVMUnmapARM       WORK_clEnqueueSVMUnmap

#define WORK_clEnqueueNDRangeKernel     WORK_DISPATCH, .kernel = kernel, dimensions, global, local
#define WORK_clEnqueueTask              WORK_DISPATCH, .kernel = kernel, 1, TASK_SIZE, TASK_SIZE

#define WORK_clEnqueueBarrierWithWaitList .kind = WORK_NONE
#define WORK_clEnqueueMarkerWithWaitList  .kind = WORK_NONE
#define WORK_clEnqueueMigrateMemObjects   .kind = WORK_NONE
#define WORK_clEnqueueNativeKernel        .kind = WORK_NONE
#define WORK_clEnqueueSVMFree             .kind = WORK_NONE
#define WORK_clEnqueueSVMMigrateMem       .kind = WORK_NONE

#define WORK_clEnqueueAcquireGLObjects             .kind = WORK_NONE
#define WORK_clEnqueueReleaseGLObjects             .kind = WORK_NONE
#define WORK_clEnqueueAcquireEGLObjectsKHR         .kind = WORK_NONE
#define WORK_clEnqueueReleaseEGLObjectsKHR         .kind = WORK_NONE
#define WORK_clEnqueueAcquireExternalMemObjectsKHR .kind = WORK_NONE
#define WORK_clEnqueueReleaseExternalMemObjectsKHR .kind = WORK_NONE
/* clang-format on */

#endif

/* The capture layer's entrance: counts launches, and picks out the one that was asked for. */
#include "layer_parts.h"

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

static capture_request *request;

/* Two threads may both add a name, which does no harm. */
static void note_other_kernel(cl_kernel kernel) {
    char name[CAPTURE_NAME_SIZE];
    const unsigned count = request->other_count;
    if (count >= CAPTURE_MAX_OTHERS ||
        clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, sizeof name, name, NULL) != CL_SUCCESS)
        return;
    for (unsigned i = 0; i < count; i++)
        if (strncmp(request->others[i], name, sizeof name) == 0)
            return;
    const unsigned slot = request->other_count++;
    if (slot < CAPTURE_MAX_OTHERS)
        memcpy(request->others[slot], name, strlen(name) + 1);
}

static bool is_chosen(cl_command_queue queue, cl_kernel kernel) {
    if (!queue || !kernel || request->state != CAPTURE_WAITING)
        return false;
    if (arguments_tracked(kernel))
        return request->launches++ == request->index;
    note_other_kernel(kernel);
    return false;
}

static cl_int enqueue_range(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions,
                            const size_t *offset, const size_t *global, const size_t *local,
                            cl_uint wait_count, const cl_event *wait_list, cl_event *event) {
    const bool well_formed =
        dimensions >= 1 && dimensions <= 3 && global && !wait_count == !wait_list;
    if (!well_formed || !is_chosen(queue, kernel))
        return layer_next.clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, global, local,
                                                 wait_count, wait_list, event);
    enqueue_call call = {
        {.queue = queue, .kernel = kernel}, offset, global, local, wait_count, wait_list, event};
    mcl_range *range = &call.live.range;
    range->dimensions = dimensions;
    for (cl_uint d = 0; d < dimensions; d++) {
        range->offset[d] = offset ? offset[d] : 0;
        range->global[d] = global[d];
        range->local[d] = local ? local[d] : 0;
    }
    return take_launch(request, &call);
}

/* OpenCL defines a task as this launch. */
static cl_int enqueue_task(cl_command_queue queue, cl_kernel kernel, cl_uint wait_count,
                           const cl_event *wait_list, cl_event *event) {
    const size_t one = 1;
    return enqueue_range(queue, kernel, 1, NULL, &one, &one, wait_count, wait_list, event);
}

void layer_install(cl_icd_dispatch *table) {
    const char *path = getenv(CAPTURE_REQUEST_VARIABLE);
    const int descriptor = path ? open(path, O_RDWR | O_CLOEXEC) : -1;
    if (descriptor < 0)
        return;
    const bool whole = lseek(descriptor, 0, SEEK_END) == sizeof *request;
    request = whole ? mmap(NULL, sizeof *request, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0)
                    : MAP_FAILED;
    close(descriptor);
    if (request == MAP_FAILED)
        return;
    request->seen = true;
    arguments_install(table, request->kernel);
    hazards_install(table);
    taking_install(table);
    table->clEnqueueNDRangeKernel = enqueue_range;
    table->clEnqueueTask = enqueue_task;

    /* What the driver lacks must still look absent. */
#define ENTRY_POINT(type, name, parameters, arguments)                                             \
    table->name = layer_next.name ? table->name : NULL;
#define ENTRY_WITH_SHARING
#include <entry_points.inc>
}

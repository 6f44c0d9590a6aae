/* What the tracer keeps about devices, queues, kernels and mappings.
 * The driver is never called under a lock of the tracer's, since it may call the program back. */
#ifndef TRACER_OBJECTS_H
#define TRACER_OBJECTS_H

#include "layer.h"
#include "line.h"

enum {
    QUEUE_MAX_PROPERTIES = 32
};

/* Never freed: a new queue with the same handle takes it over. */
typedef struct queue_state {
    struct queue_state *older; /* all of them are a list */
    cl_device_id device;
    uint64_t track;
    char members[TRACE_NAME_SIZE + 160]; /* how events name the queue and its device */
    bool out_of_order, profiled;

    /* If the tracer turned profiling on: what the program asked for. */
    bool profiling_hidden;
    size_t property_count;
    cl_queue_properties properties[QUEUE_MAX_PROPERTIES];

    struct command *first, *last; /* not yet written, oldest first */
    uint64_t polled_ns;           /* when an enqueue last looked at them */
    uint64_t clock_offset;        /* from the device's clock to the host's, modulo 2^64 */
} queue_state;

void objects_start(void);

/* Each returns NULL when memory runs out, or the driver does not know the queue. */
queue_state *queue_add(cl_command_queue queue);
queue_state *queue_get(cl_command_queue queue); /* adds one that an extension has made */

queue_state *queue_find(cl_command_queue queue);
queue_state *queue_newest(void);

/* Adds the `device` member for a context, having described that device in the trace. */
void context_put_device(line *out, cl_context context);

/* Adds the kernel's quoted name, whose size it returns, then opens `args` with its members. */
size_t kernel_put(line *out, cl_kernel kernel, cl_device_id device);
void kernel_forget(cl_kernel kernel);

/* A release does not tell whether it was the last. So a label stays until it is set to NULL, which
 * happens when the driver gives the handle to a new object. */
void label_set(cl_kernel kernel, const char *label);
bool label_put(line *out, cl_kernel kernel); /* adds it in quotes, if the kernel has one */

/* An unmap does not say how many bytes it gives back. */
void mapping_add(const void *mem, const void *pointer, uint64_t bytes);
uint64_t mapping_take(const void *mem, const void *pointer);

#endif

/* A live launch, its description, and the steps that lead from one to the other. describe.c takes
 * the steps in order, and none of them calls another. */
#ifndef MALICL_CAPTURE_DESCRIPTION_H
#define MALICL_CAPTURE_DESCRIPTION_H

#include "region.h"
#include "stream.h"

/* A launch as the driver gets it. */
typedef struct mcl_live_launch {
    cl_command_queue queue;
    cl_kernel kernel;
    const mcl_arg *args; /* a handle may be given as plain bytes, if the kernel's types tell */
    size_t arg_count;
    mcl_range range;    /* `local` is zeros if the driver chooses it */
    const char *source; /* optional: for a program that was loaded as a binary */
} mcl_live_launch;

/* All of it belongs to `rt`, which holds the launch's memory objects and has a queue of its own. */
typedef struct mcl_description {
    mcl_runtime *rt;
    Malicl__Launch launch;
    mcl_region *blocks;
} mcl_description;

/* `typed` is a kernel that knows its arguments' names and types, or NULL. */
cl_int mcl_describe_program(const mcl_live_launch *live, mcl_description *description,
                            cl_kernel *typed);

/* `*mems` gets a handle for each argument that is a memory object, and NULL for the others. */
cl_int mcl_describe_args(const mcl_live_launch *live, cl_kernel typed, mcl_description *description,
                         cl_mem **mems);

/* Makes the blocks. */
cl_int mcl_describe_memory(const cl_mem *mems, mcl_description *description);

/* A message with its defaults, which `scope` owns; NULL if memory is short. */
static inline void *mcl_message_create(mcl_scope *scope, const ProtobufCMessageDescriptor *type) {
    void *message = mcl_scope_alloc(scope, 1, type->sizeof_message);
    if (message)
        protobuf_c_message_init(type, message);
    return message;
}

/* Sets `text` to a property of any length, which `scope` owns. `query` is an OpenCL clGet...Info
 * function, and the rest its leading arguments. */
#define MCL_QUERY_TEXT(scope, text, query, ...)                                                    \
    do {                                                                                           \
        size_t text_size = 0;                                                                      \
        MCL_TRY_CL(query(__VA_ARGS__, 0, NULL, &text_size));                                       \
        (text) = mcl_scope_alloc(scope, text_size + 1, 1);                                         \
        if (!(text))                                                                               \
            return CL_OUT_OF_HOST_MEMORY;                                                          \
        MCL_TRY_CL(query(__VA_ARGS__, text_size + 1, text, NULL));                                 \
    } while (0)

#endif

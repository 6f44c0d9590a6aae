/* Every source file of the library includes this first. The path to the public headers is
 * relative so that the files compile with no flags at all. */
#ifndef MALICL_INTERNAL_H
#define MALICL_INTERNAL_H

#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#ifndef _FILE_OFFSET_BITS
#define _FILE_OFFSET_BITS 64
#endif
/* Newer calls are gated at run time, whatever version the surrounding project targets. */
#undef CL_TARGET_OPENCL_VERSION

#include "../include/malicl/malicl.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MCL_MESSAGE_SIZE 8192

#define MCL_FAIL_NO_MEMORY() MCL_FAIL(CL_OUT_OF_HOST_MEMORY, "out of host memory")

/* Shared by nested runtimes, which may be on different threads. */
struct mcl_counters {
    atomic_ullong compile_ns, map_ns;
    atomic_size_t programs_compiled, programs_from_cache;
};

/* Adds the time since `start_ms` to a counter. */
static inline void mcl_count_time(atomic_ullong *counter, double start_ms) {
    *counter += (unsigned long long)((mcl_clock_ms() - start_ms) * 1e6);
}

/* printf into memory that `scope` owns. On failure: NULL, and a message. */
char *mcl_scope_printf(mcl_scope *scope, const char *format, ...) MCL_PRINTF(2, 3);

bool mcl_scope_owns(mcl_scope *scope, const void *object);

/* An environment variable, or NULL if it is unset or empty. */
static inline const char *mcl_setting(const char *name) {
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

static inline bool mcl_setting_is_on(const char *name) {
    const char *value = mcl_setting(name);
    return value && strcmp(value, "0") != 0;
}

static inline bool mcl_checks_are_on(void) {
    return mcl_setting_is_on("MALICL_CHECK");
}

/* A text property of a device, of any length. The caller frees it. */
cl_int mcl_device_text(cl_device_id device, cl_device_info property, char **text);

/* mcl_extension_supported, for callers that must not take a failed query for an answer. */
cl_int mcl_extension_find(cl_device_id device, const char *name, bool *found);

/* Whether the model is in a list like " G71 G72 ". The spaces keep G71 from matching G710. */
bool mcl_mali_is_among(const mcl_mali_info *mali, const char *models);

/* Makes the routines choose for this device as they would for `model`, such as "g610". */
cl_int mcl_device_choose_as(mcl_device_info *device, const char *model);

cl_int mcl_queue_properties(cl_command_queue queue, cl_command_queue_properties *properties);

/* A kernel's name for a message, or "?". */
typedef struct mcl_kernel_label {
    char text[128];
} mcl_kernel_label;
mcl_kernel_label mcl_kernel_label_of(cl_kernel kernel);

/* The flags that put a new buffer or image in the right kind of memory for the device. */
cl_mem_flags mcl_memory_flags(const mcl_device_info *device, cl_mem_flags access, bool device_only);

#endif

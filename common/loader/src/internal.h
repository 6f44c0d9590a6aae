/* Every source file of the loader includes this first. */
#ifndef MALICL_LOADER_INTERNAL_H
#define MALICL_LOADER_INTERNAL_H

#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif

#include <dlfcn.h>
#include <pthread.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Exported, these cl* functions would take the place of the driver's own inside the driver. */
#pragma GCC visibility push(hidden)

/* Every call is defined, whatever version the surrounding project targets. */
#undef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#ifndef CL_USE_DEPRECATED_OPENCL_1_0_APIS
#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#endif
#include <CL/cl_icd.h>

#include "../include/malicl/loader.h"

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* The entry points of the library in use, NULL where it lacks one. Loads it on the first call. */
const cl_icd_dispatch *mcl_loader_calls(void);

/* Puts the layers of `list`, a value of OPENCL_LAYERS that is cut up here, in front of `calls`.
 * `loader_applies` is whether the library may be an ICD loader that has done so by itself. */
const cl_icd_dispatch *mcl_loader_add_layers(const cl_icd_dispatch *calls, char *list,
                                             bool loader_applies);

/* The OpenCL version of the platform that an object belongs to: 12 for 1.2, or 0 if unknown. */
int mcl_loader_device_version(cl_device_id device);
int mcl_loader_context_version(cl_context context);
int mcl_loader_queue_version(cl_command_queue queue);
int mcl_loader_memory_version(cl_mem memory);
int mcl_loader_program_version(cl_program program);
int mcl_loader_kernel_version(cl_kernel kernel);

/* dlsym into a function pointer, to which ISO C has no conversion from void *. */
static inline bool find_function(void *library, const char *name, void *function) {
    void *symbol = dlsym(library, name);
    memcpy(function, &symbol, sizeof symbol);
    return symbol != NULL;
}

#endif

/* What makes a shared object see a program's OpenCL calls, each of them once.
 *
 * A layer defines layer_install and is built with malicl_add_layer. It is then reached
 *  - by an ICD loader, through OPENCL_LAYERS;
 *  - failing that, through LD_PRELOAD, by a program that is linked straight to a driver, or that
 *    opens one with dlopen and dlsym, as malicl::loader does. */
#ifndef LAYER_H
#define LAYER_H

#define CL_USE_DEPRECATED_OPENCL_1_0_APIS
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#define CL_USE_DEPRECATED_OPENCL_2_2_APIS
#include <malicl/base.h>

#include <CL/cl_icd.h>

#define LAYER_EXPORT __attribute__((visibility("default")))

/* The driver, or the next layer. A layer makes all its own calls through this: a plain clFinish()
 * would come back to it as the program's. An entry that the driver lacks is NULL. Read it
 * afresh for each call: it changes if the program settles on another driver. */
extern cl_icd_dispatch layer_next;

typedef struct layer_command_buffer_object *layer_command_buffer;

typedef struct layer_extensions {
#define EXTENSION(kind, type, name, parameters, arguments) type(*name) parameters;
#include "extension_points.inc"
} layer_extensions;

/* layer_install sets a hook for each extension call that the layer wants to see. By the time a hook
 * is called, layer_next_extensions has the driver's function of that name. */
extern layer_extensions layer_next_extensions, layer_extension_hooks;

/* Defined by the layer, and called once in a process, before its first call is seen. `table` is a
 * copy of layer_next: replace the entries that you want to see. It must make no OpenCL call. */
void layer_install(cl_icd_dispatch *table);

#endif

/* Finding OpenCL devices, and learning what they can do. */
#ifndef MALICL_DEVICE_H
#define MALICL_DEVICE_H

#include "base.h"
#include "mali.h"
#include "scope.h"

MCL_BEGIN_DECLS

/* What a device is, and what it can do. */
typedef struct mcl_device_info {
    cl_platform_id platform;
    cl_device_id id;
    cl_device_type type; /* a set of bits: test it with & CL_DEVICE_TYPE_CPU */
    char name[256];
    char vendor[128];
    char platform_name[128];
    char device_version[256]; /* Arm's driver release is in here, not in driver_version */
    char driver_version[128];
    mcl_mali_info mali;
    /* In a runtime's device, the Mali that MALICL_CHOOSE_AS names, if any. The compute units and
     * the limits below are then that Mali's, as far as the real device can follow. */
    mcl_mali_info choose_as;
    cl_uint version; /* the OpenCL version, to compare with MCL_VERSION(2, 0, 0) */

    cl_uint compute_units;
    size_t max_work_group_size;
    size_t max_work_item_sizes[3];
    cl_uint float_vector_width; /* the native width */
    bool fp16, fp64;

    bool unified_memory;         /* host and device share memory; see also mcl_map_copies */
    bool dedicated_local_memory; /* false on Mali, where local memory is ordinary memory */
    cl_ulong global_memory_size, local_memory_size; /* in bytes */
    size_t max_buffer_size; /* in bytes, and never more than the host can address */

    bool images;
    bool image_from_buffer;
    cl_uint image_pitch_alignment; /* in pixels, for an image over a buffer */
    size_t max_image_width, max_image_height;
} mcl_device_info;

/* The kinds of device that need different kernels or parameters. */
typedef enum mcl_device_family {
    MCL_FAMILY_MIDGARD,
    MCL_FAMILY_BIFROST,
    MCL_FAMILY_VALHALL,  /* also later Malis, and other GPUs without local memory of their own */
    MCL_FAMILY_DISCRETE, /* any GPU with local memory of its own */
    MCL_FAMILY_CPU,      /* also simulators, and anything else that is not a GPU */
    MCL_FAMILY_COUNT     /* the number of families */
} mcl_device_family;

/* Returns the Mali that kernels are chosen for: `choose_as` if that is set, or else `mali`. */
const mcl_mali_info *mcl_device_model_of(const mcl_device_info *info);

/* Returns the family of that Mali, or else of the device. The routines choose their kernels and
 * parameters by it. */
mcl_device_family mcl_device_family_of(const mcl_device_info *info);

/* Returns "midgard", "bifrost", "valhall", "discrete" or "cpu", as a static string. */
const char *mcl_device_family_name(mcl_device_family family);

/* Fills `info` for a device that you found yourself. */
cl_int mcl_device_query(cl_device_id device, mcl_device_info *info);

/* Lists the working devices of every platform, in the drivers' order, in an array that `scope`
 * owns. Empty and broken platforms are skipped. If there is no device at all, the call returns
 * CL_DEVICE_NOT_FOUND. Several threads may call this at once, even as the process's first use of
 * OpenCL. */
cl_int mcl_device_list(mcl_scope *scope, mcl_device_info **devices, size_t *count);

/* Picks a device from a list. `spec` is an index into the list, "gpu", "cpu", or a part of a name
 * in any letter case. NULL and "" match every device. If several match, a Mali is preferred, then
 * any other GPU, and then a CPU. */
cl_int mcl_device_choose(const mcl_device_info *devices, size_t count, const char *spec,
                         size_t *index);

/* Lists the devices and picks one. If `spec` is NULL, the environment variable MALICL_DEVICE takes
 * its place. */
cl_int mcl_device_find(const char *spec, mcl_device_info *info);

/* Writes one line that names the device, such as "Mali-LODX r0p0 (Mali-G610, Valhall)". The line
 * says so if the device is a CPU, or stands in for a Mali. It is cut to fit `size`, and the call
 * returns `text`. */
const char *mcl_device_describe(const mcl_device_info *info, char *text, size_t size);

MCL_END_DECLS

#endif

/* A test's handle on the fake Mali driver in its own process. README.md explains each setting. */
#ifndef FAKE_MALI_H
#define FAKE_MALI_H

#include <malicl/base.h>

MCL_BEGIN_DECLS

#define FAKE_MALI_POISON 0xFF /* every byte of new and of unmapped memory; NaN as a float */

typedef struct fake_mali_state {
    /* Settings, which a test may change between calls. NULL and 0 keep the profile's own. */
    const char *profile, *startup;
    const char *device_name, *device_version, *driver_version, *extensions;
    size_t group_limit; /* larger work-groups get CL_OUT_OF_RESOURCES */
    cl_uint import_version;
    bool discrete, no_images, no_profiling, emulates_dot;
    size_t fail_call;      /* this call fails, counting from 1... */
    const char *fail_name; /* ...among the calls of this function, if it is set */
    cl_int fail_status;

    /* What the driver saw. */
    size_t calls, named_calls;
    const char *failed_call; /* the function that fail_call hit, or NULL */
    size_t live_objects, open_maps;
    size_t misuses; /* breaches of the specification that a real driver need not report */
    size_t copy_calls, copied_bytes;
    size_t source_builds, binary_builds, late_compiles;
    size_t launches, refused_launches, flushes, imports;
    bool import_consistency; /* the driver maintains the caches for the last import */
    size_t printf_buffer_size;
    struct {
        size_t offset[3], global[3], local[3];
        cl_uint batch_size;
        cl_int batch_modifier;
    } last_launch;
} fake_mali_state;

/* The driver's state, at the same address for the life of the process. */
fake_mali_state *fake_mali(void);

/* Clears every setting and count but live_objects and open_maps, and selects a profile. */
fake_mali_state *fake_mali_reset(const char *profile);

extern const char *const fake_mali_profiles[4];

MCL_END_DECLS

#endif

#include "tuning.h"

enum {
    MIDGARD,
    BIFROST,
    VALHALL,
    DISCRETE_GPU,
    CPU
};

/* The Mali rows fit in registers under Mesa's compiler: mali-kernels.txt lists their builds. They
 * were not timed. The other two were, on an NVIDIA H200 and on PoCL. */
static const resize_tuning rows[] = {
    [MIDGARD] = {.name = "midgard",
                 .images = true,
                 .group = {16, 4},
                 .slice_reads = 1 << 24,
                 .sampler_rows = 1,
                 .two_pass = {.rows = 1, .narrow = true}},
    [BIFROST] = {.name = "bifrost",
                 .images = true,
                 .group = {16, 4},
                 .slice_reads = 1 << 25,
                 .sampler_rows = 2,
                 .two_pass = {.rows = 1},
                 .one_pass = {.taps = 8, .batch = 1, .strip = 16, .busy_items = 2048}},
    [VALHALL] = {.name = "valhall",
                 .images = true,
                 .group = {16, 4},
                 .slice_reads = 1 << 26,
                 .sampler_rows = 2,
                 .two_pass = {.rows = 2},
                 .one_pass = {.taps = 8, .batch = 1, .strip = 16, .busy_items = 4096}},
    [DISCRETE_GPU] =
        {.name = "discrete",
         .group = {128, 1},
         .sampler_rows = 8,
         .two_pass = {.rows = 2},
         .one_pass = {.taps = 12, .batch = 4, .denormals = true, .strip = 19, .busy_items = 2048}},
    [CPU] = {.name = "cpu",
             .group = {128, 1},
             .sampler_rows = 1,
             .two_pass = {.rows = 8, .wide = true}},
};

const resize_tuning *mcl_resize_tuning_at(size_t index) {
    return index < MCL_COUNT(rows) ? &rows[index] : NULL;
}

const resize_tuning *mcl_resize_tuning_for(const mcl_device_info *device) {
    if (device->mali.arch == MCL_MALI_MIDGARD)
        return &rows[MIDGARD];
    if (device->mali.arch == MCL_MALI_BIFROST)
        return &rows[BIFROST];
    if (device->mali.arch != MCL_MALI_NONE)
        return &rows[VALHALL];
    if (device->type & CL_DEVICE_TYPE_CPU)
        return &rows[CPU];
    return &rows[device->unified_memory ? VALHALL : DISCRETE_GPU];
}

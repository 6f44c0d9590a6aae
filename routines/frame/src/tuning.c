#include "tuning.h"

/* The Mali rows fit in registers under Mesa's compiler, which tests/frame/frame_defaults.c
 * checks. They were not timed. The other two rows were, on an NVIDIA H200 and on PoCL. */
/* clang-format off */
static const frame_tuning tunings[MCL_FAMILY_COUNT] = {
    /*                       images aligned small  upright           any              unscaled */
    [MCL_FAMILY_MIDGARD]  = {true,  true,  true,  { 1, 1, {16, 4}}, { 1, 1, {16, 4}}, {0},              1, 2048},
    [MCL_FAMILY_BIFROST]  = {true,  true,  false, { 1, 4, {16, 4}}, { 1, 1, { 8, 8}}, { 4, 2, {16, 4}}, 1, 4096},
    [MCL_FAMILY_VALHALL]  = {true,  true,  false, { 1, 4, {16, 4}}, { 1, 1, { 8, 8}}, { 4, 2, {16, 4}}, 1, 8192},
    [MCL_FAMILY_DISCRETE] = {false, true,  false, { 1, 4, {32, 4}}, { 1, 4, {8, 16}}, { 4, 4, {32, 4}}, 4, 2048},
    [MCL_FAMILY_CPU]      = {false, false, false, {16, 8, {32, 1}}, {16, 8, { 4, 4}}, {16, 2, {32, 2}}, 8, 256},
};
/* clang-format on */

const frame_tuning *mcl_frame_tuning(const mcl_device_info *device) {
    /* A CPU's driver that wants scalars, as Mesa's does, runs work-items as a GPU would. */
    const mcl_device_family family = mcl_device_family_of(device);
    const bool like_a_gpu = family == MCL_FAMILY_CPU && device->float_vector_width == 1;
    return &tunings[like_a_gpu ? MCL_FAMILY_DISCRETE : family];
}

bool mcl_frame_prefers_images(const mcl_device_info *device, const frame_format *format) {
    return mcl_frame_tuning(device)->images && device->image_from_buffer &&
           mcl_frame_format_has_images(format);
}

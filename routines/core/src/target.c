#include <malicl/target.h>

#include <string.h>

/* From cl_khr_integer_dot_product 2.0, which older headers lack. The answer is six cl_bools, and
 * the first is `signed_accelerated`. */
enum {
    ACCELERATION_OF_PACKED_BYTES = 0x1075
};

static bool accelerates_khronos_dot(const mcl_device_info *device) {
    cl_bool answer[6] = {0};
    /* A stand-in runs the built-in wherever Mesa accelerates it on the Mali that it stands for. */
    if (device->choose_as.arch != MCL_MALI_NONE)
        return device->choose_as.arch >= MCL_MALI_VALHALL;
    /* Version 1.0 of the extension cannot be asked, and is taken at its word. */
    return clGetDeviceInfo(device->id, ACCELERATION_OF_PACKED_BYTES, sizeof answer, answer, NULL) !=
               CL_SUCCESS ||
           answer[0];
}

static mcl_dot dot_of(const mcl_device_info *device) {
    if (mcl_device_family_of(device) == MCL_FAMILY_MIDGARD)
        return MCL_DOT_NONE;
    if (mcl_extension_supported(device->id, "cl_arm_integer_dot_product_accumulate_int8"))
        return MCL_DOT_ARM_ACCUMULATE;
    if (device->version >= MCL_VERSION(3, 0, 0) &&
        mcl_extension_supported(device->id, "cl_khr_integer_dot_product") &&
        accelerates_khronos_dot(device))
        return MCL_DOT_KHRONOS;
    return mcl_extension_supported(device->id, "cl_arm_integer_dot_product_int8") ? MCL_DOT_ARM
                                                                                  : MCL_DOT_NONE;
}

mcl_target mcl_target_of(const mcl_device_info *device) {
    const bool nvidia = strstr(device->vendor, "NVIDIA");
    return (mcl_target){
        .device = device,
        .family = mcl_device_family_of(device),
        .units = mcl_size_max(device->compute_units, 1),
        /* NVIDIA's driver does not list cl_khr_fp16, but its compiler has the arithmetic. */
        .half_arithmetic = device->fp16 || nvidia,
        .exact_natives = nvidia && device->choose_as.arch == MCL_MALI_NONE,
        .dot = dot_of(device)};
}

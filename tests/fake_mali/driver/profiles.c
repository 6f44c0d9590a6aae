/* The devices. README.md gives the source of each. Extensions that the back end cannot run, such as
 * fp16, are left out. */
#include "driver.h"

#define BASE                                                                                       \
    "cl_khr_icd cl_khr_byte_addressable_store cl_khr_global_int32_base_atomics "                   \
    "cl_khr_global_int32_extended_atomics cl_khr_local_int32_base_atomics "                        \
    "cl_khr_local_int32_extended_atomics"
#define ARM                                                                                        \
    BASE " cl_khr_int64_base_atomics cl_khr_int64_extended_atomics cl_khr_image2d_from_buffer "    \
         "cl_arm_printf cl_arm_import_memory"

/* clang-format off */
static const profile profiles[] = {
    {.key = "g610", .name = "Mali-LODX r0p0", .platform = "ARM Platform",
     .version = MCL_VERSION(2, 1, 0), .driver_version = "2.1",
     .device_version = "OpenCL 2.1 v1.g6p0-01eac0.fake",
     .extensions = ARM " cl_arm_import_memory_dma_buf cl_arm_import_memory_host"
                       " cl_khr_extended_versioning cl_arm_scheduling_controls"
                       " cl_arm_integer_dot_product_accumulate_int8",
     .compute_units = 4, .max_group = 1024, .kernel_group = 1024, .group_multiple = 16,
     .pitch_alignment = 64},
    {.key = "g52", .name = "Mali-G52", .platform = "ARM Platform",
     .version = MCL_VERSION(2, 0, 0), .driver_version = "2.0",
     .device_version = "OpenCL 2.0 git.c8adbf9.fake", .extensions = ARM,
     .compute_units = 2, .max_group = 384, .kernel_group = 384, .group_multiple = 8,
     .pitch_alignment = 64},
    {.key = "g31", .name = "Mali-G31 r0p0", .platform = "ARM Platform",
     .version = MCL_VERSION(2, 0, 0), .driver_version = "2.0",
     .device_version = "OpenCL 2.0 git.c8adbf9.fake", .extensions = ARM,
     .compute_units = 1, .max_group = 384, .kernel_group = 384, .group_multiple = 4,
     .pitch_alignment = 64},
    {.key = "t860", .name = "Mali-T860", .platform = "ARM Platform",
     .version = MCL_VERSION(1, 2, 0), .driver_version = "1.2",
     .device_version = "OpenCL 1.2 v1.r14p0-01rel0.fake", .extensions = ARM " cl_khr_fp64",
     .compute_units = 4, .max_group = 256, .kernel_group = 256, .group_multiple = 4,
     .fitting_group = 128, .pitch_alignment = 16},
    {.key = "mesa", .name = "Mali-G610 (Panfrost)", .platform = "rusticl", .mesa = true,
     .version = MCL_VERSION(3, 0, 0), .driver_version = "25.0.7", .device_version = "OpenCL 3.0 ",
     .extensions = BASE " cl_khr_extended_versioning",
     .compute_units = 4, .max_group = 256, .kernel_group = 1024, .group_multiple = 16},
};
/* clang-format on */

const profile *current_profile(void) {
    for (size_t i = 0; i < MCL_COUNT(profiles); i++)
        if (!STATE.profile || strcmp(STATE.profile, profiles[i].key) == 0)
            return &profiles[i];
    fprintf(stderr, "fake Mali: there is no profile \"%s\"\n", STATE.profile);
    abort();
}

const char *current_extensions(void) {
    return STATE.extensions ? STATE.extensions : current_profile()->extensions;
}

bool has_extension(const char *name) {
    const char *list = current_extensions();
    const size_t length = strlen(name);
    for (const char *at = strstr(list, name); at; at = strstr(at + 1, name))
        if ((at == list || at[-1] == ' ') && (at[length] == ' ' || !at[length]))
            return true;
    return false;
}

cl_uint import_version(void) {
    return STATE.import_version ? STATE.import_version : MCL_VERSION(1, 0, 0);
}

bool starts_with_fault(const char *fault) {
    return STATE.startup && strcmp(STATE.startup, fault) == 0;
}

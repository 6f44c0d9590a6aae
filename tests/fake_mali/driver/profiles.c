/* The devices. Versions and limits are from users' clinfo dumps and from Mesa under emulation,
 * but for the G52's pitch alignment and every fitting_group, which are chosen to be awkward.
 * fp16 and device-side enqueue are left out, since the back end has neither. */
#include "driver.h"

#define BASE                                                                                       \
    "cl_khr_icd cl_khr_byte_addressable_store cl_khr_global_int32_base_atomics "                   \
    "cl_khr_global_int32_extended_atomics cl_khr_local_int32_base_atomics "                        \
    "cl_khr_local_int32_extended_atomics"
#define ARM                                                                                        \
    BASE " cl_khr_int64_base_atomics cl_khr_int64_extended_atomics cl_khr_image2d_from_buffer "    \
         "cl_arm_printf cl_arm_import_memory"

static const profile profiles[] = {
    {"g610", "ARM Platform", "Mali-LODX r0p0", "OpenCL 2.1 v1.g6p0-01eac0.fake", "2.1",
     ARM " cl_arm_import_memory_dma_buf cl_arm_import_memory_host cl_khr_extended_versioning "
         "cl_arm_scheduling_controls",
     MCL_VERSION(2, 1, 0), 4, 1024, 1024, 16, 512, 64, false},
    {"g52", "ARM Platform", "Mali-G52", "OpenCL 2.0 v1.r16p0-01rel0.fake", "2.0", ARM,
     MCL_VERSION(2, 0, 0), 2, 384, 384, 8, 192, 32, false},
    {"g31", "ARM Platform", "Mali-G31", "OpenCL 2.0 v1.r16p0-01rel0.fake", "2.0", ARM,
     MCL_VERSION(2, 0, 0), 1, 512, 512, 4, 256, 32, false},
    {"t860", "ARM Platform", "Mali-T860", "OpenCL 1.2 v1.r14p0-01rel0.fake", "1.2",
     ARM " cl_khr_fp64", MCL_VERSION(1, 2, 0), 4, 256, 256, 4, 128, 16, false},
    {"mesa", "rusticl", "Mali-G610 (Panfrost)", "OpenCL 3.0 ", "25.0.7",
     BASE " cl_khr_extended_versioning", MCL_VERSION(3, 0, 0), 4, 256, 1024, 16, 256, 0, true},
};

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

/* Every platform and device, and why a Mali is not among them. */
#include "doctor.h"

#define FIX_OTHER_STACK "boot a kernel or a device tree overlay that has Arm's driver, or use Mesa"
#define PANTHOR_IS_BOUND "Panfrost or Panthor is bound in place of Arm's kernel driver"

/* libmali lists its device before it has spoken to the kernel. If it then cannot, for whatever
 * reason, each query returns -6. The layers below tell the reasons apart. */
static void explain_silence(examination *exam, cl_platform_id platform, const char *name) {
    char symptom[1024], version[256] = "unknown";
    snprintf(symptom, sizeof symptom, "%s lists a device that does not answer: %.512s", name,
             mcl_error_message());
    if (strcmp(name, "ARM Platform") != 0) {
        note_problem(exam, "platforms", "reinstall its driver, or remove its .icd file", "%s",
                     symptom);
        return;
    }
    exam->mali_explained = true;
    if (exam->driver == DRIVER_OPEN) {
        note_problem(exam, "platforms", FIX_OTHER_STACK,
                     "libmali cannot reach the GPU, because " PANTHOR_IS_BOUND "; %s", symptom);
    } else if (exam->node_opens) {
        clGetPlatformInfo(platform, CL_PLATFORM_VERSION, sizeof version, version, NULL);
        note_problem(exam, "platforms",
                     "install the libmali that the board's vendor ships with this kernel, and its "
                     "firmware (mali_csffw.bin for a G610); dmesg tells of missing firmware",
                     "/dev/mali0 opens, but the kernel driver (release %s) does not work with "
                     "this libmali (%s); %s",
                     exam->driver_release[0] ? exam->driver_release : "unknown", version, symptom);
    } else {
        note_problem(exam, "platforms",
                     unless_caused_below(exam, "libmali needs Arm's kernel driver; in a container, "
                                               "pass /dev/mali0 in with --device"),
                     "%s", symptom);
    }
}

static void check_listed_device(examination *exam, cl_platform_id owner, const char *platform,
                                cl_device_id id) {
    mcl_device_info info;
    cl_bool available = CL_FALSE;
    char text[512];
    if (mcl_device_query(id, &info) != CL_SUCCESS) {
        explain_silence(exam, owner, platform);
        return;
    }
    mcl_device_describe(&info, text, sizeof text);
    if (clGetDeviceInfo(id, CL_DEVICE_AVAILABLE, sizeof available, &available, NULL) ||
        !available) {
        note_problem(exam, "platforms", "see what dmesg says about the driver",
                     "%s: %s is not available", platform, text);
        return;
    }
    exam->device_works = true;
    exam->mali_works |= info.mali.arch != MCL_MALI_NONE;
    note_ok(exam, "platforms", "%s: %s", platform, text);
}

static void check_platform(examination *exam, cl_platform_id platform) {
    char name[256] = "a platform without a name";
    cl_device_id ids[16];
    cl_uint count = 0;
    clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof name, name, NULL);
    exam->has_libmali |= strcmp(name, "ARM Platform") == 0;
    exam->has_rusticl |= strcmp(name, "rusticl") == 0;

    note_step(exam, "listing the devices of %s", name);
    const cl_int status = clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MCL_COUNT(ids), ids, &count);
    if (status == CL_DEVICE_NOT_FOUND) {
        note_ok(exam, "platforms", "%s has no device", name);
    } else if (mcl_error_check(status, "clGetDeviceIDs") != CL_SUCCESS) {
        note_problem(exam, "platforms", "reinstall its driver, or remove its .icd file", "%s: %s",
                     name, mcl_error_message());
    } else {
        for (size_t i = 0; i < mcl_size_min(count, MCL_COUNT(ids)); i++)
            check_listed_device(exam, platform, name, ids[i]);
    }
}

static void explain_mesa(examination *exam) {
    const char *enabled = getenv("RUSTICL_ENABLE");
    if (!exam->has_rusticl)
        note_problem(exam, "platforms", "install mesa-opencl-icd, and set RUSTICL_ENABLE=panfrost",
                     "the kernel driver is the one for Mesa, whose Rusticl is not installed");
    else if (!enabled || !strstr(enabled, "panfrost"))
        note_problem(exam, "platforms", "export RUSTICL_ENABLE=panfrost",
                     "Mesa shows a Mali only if RUSTICL_ENABLE names its driver");
    else
        note_problem(exam, "platforms", unless_caused_below(exam, "install a later Mesa"),
                     "RUSTICL_ENABLE is right, yet Mesa finds no GPU that it supports");
}

static void explain_libmali(examination *exam) {
    if (exam->driver == DRIVER_OPEN)
        note_problem(exam, "platforms", FIX_OTHER_STACK,
                     "libmali finds no GPU, because " PANTHOR_IS_BOUND);
    else if (exam->has_libmali)
        note_problem(exam, "platforms",
                     unless_caused_below(exam, "libmali needs Arm's kernel driver, and must be the "
                                               "build for this GPU and this kernel"),
                     "libmali shows no working GPU");
    else
        note_problem(exam, "platforms", "install the board vendor's libmali for this GPU",
                     "the kernel driver is Arm's, and there is no libmali to go with it");
}

void check_platforms(examination *exam) {
    cl_platform_id platforms[16];
    cl_uint count = 0;
    const cl_int status = clGetPlatformIDs(MCL_COUNT(platforms), platforms, &count);
    if (status != CL_SUCCESS || count == 0) {
        mcl_error_set_call(status ? status : -1001, "clGetPlatformIDs");
        note_problem(exam, "platforms",
                     unless_caused_below(exam, "see the icd files and the libraries above"), "%s",
                     mcl_error_message());
        count = 0;
    }
    for (size_t i = 0; i < mcl_size_min(count, MCL_COUNT(platforms)); i++)
        check_platform(exam, platforms[i]);
    if (exam->mali_works || exam->driver == DRIVER_UNBOUND || exam->driver == DRIVER_UTGARD)
        return;

    if (!exam->mali_explained && (exam->has_libmali || exam->driver == DRIVER_ARM))
        explain_libmali(exam);
    if (exam->driver == DRIVER_OPEN ||
        (exam->driver == DRIVER_NO_MALI && exam->has_rusticl && !exam->device_works))
        explain_mesa(exam);
}

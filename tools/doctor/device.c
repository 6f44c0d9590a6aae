/* The chosen device: a context, a build, a kernel's result, and the facts that tuning needs. */
#include "doctor.h"

#include "probe.cl.h"

#include <errno.h>
#include <unistd.h>

enum {
    ITEMS = 1000
};

static void note_text(examination *exam, const char *name, const char *text) {
    note_fact(exam, name, true, "%s", text);
}

static void note_number(examination *exam, const char *name, unsigned long long value) {
    note_fact(exam, name, false, "%llu", value);
}

static void note_truth(examination *exam, const char *name, bool value) {
    note_fact(exam, name, false, "%s", value ? "true" : "false");
}

static void note_compute_facts(examination *exam, const mcl_device_info *device) {
    const size_t *sizes = device->max_work_item_sizes;
    mcl_device_enqueue_info enqueue;
    note_text(exam, "device", device->name);
    if (device->mali.arch != MCL_MALI_NONE) {
        note_text(exam, "model", device->mali.model);
        note_text(exam, "architecture", mcl_mali_arch_name(device->mali.arch));
        note_number(exam, "warp", device->mali.warp);
    }
    note_text(exam, "device_version", device->device_version);
    note_text(exam, "driver_version", device->driver_version);
    note_number(exam, "compute_units", device->compute_units);
    note_number(exam, "float_vector_width", device->float_vector_width);
    note_number(exam, "max_work_group_size", device->max_work_group_size);
    note_fact(exam, "max_work_item_sizes", false, "[%zu, %zu, %zu]", sizes[0], sizes[1], sizes[2]);
    note_truth(exam, "fp16", device->fp16);
    note_truth(exam, "fp64", device->fp64);
    note_truth(exam, "device_enqueue", mcl_device_enqueue_query(device, &enqueue) == CL_SUCCESS);
    note_truth(exam, "scheduling_controls",
               mcl_extension_supported(device->id, "cl_arm_scheduling_controls"));
}

static void note_memory_facts(examination *exam, const mcl_device_info *device) {
    note_truth(exam, "unified_memory", device->unified_memory);
    note_truth(exam, "map_copies", mcl_map_copies(device));
    note_number(exam, "global_memory_bytes", device->global_memory_size);
    note_number(exam, "max_buffer_bytes", device->max_buffer_size);
    note_number(exam, "local_memory_bytes", device->local_memory_size);
    note_truth(exam, "dedicated_local_memory", device->dedicated_local_memory);
    note_fact(exam, "max_image_size", false, "[%zu, %zu]", device->max_image_width,
              device->max_image_height);
    note_truth(exam, "image_from_buffer", device->image_from_buffer);
    note_number(exam, "image_pitch_pixels", device->image_pitch_alignment);
    note_truth(exam, "import_memory", mcl_extension_supported(device->id, "cl_arm_import_memory"));
    note_truth(exam, "import_allows_commands", mcl_import_allows_commands(device));
}

static cl_int run_probe(examination *exam, mcl_runtime *rt, cl_kernel kernel) {
    cl_mem buffer;
    mcl_mapping mapping;
    mcl_group_limits limits;
    MCL_TRY(mcl_group_limits_query(&rt->device, kernel, &limits));
    note_number(exam, "work_group_multiple", limits.multiple);

    MCL_TRY(mcl_buffer_create(rt, &(mcl_buffer_desc){.size = ITEMS * sizeof(cl_uint)}, &buffer));
    MCL_TRY(mcl_map(rt, buffer, CL_MAP_WRITE_INVALIDATE_REGION, &mapping));
    for (cl_uint i = 0; i < ITEMS; i++)
        ((cl_uint *)mapping.data)[i] = i + 1;
    MCL_TRY(mcl_unmap(rt, &mapping));
    MCL_TRY(mcl_launch(rt, kernel, &(mcl_launch_desc){.global = {ITEMS}},
                       MCL_ARGS(mcl_arg_mem(buffer))));
    MCL_TRY(mcl_map(rt, buffer, CL_MAP_READ, &mapping));
    for (cl_uint i = 0; i < ITEMS; i++)
        if (((cl_uint *)mapping.data)[i] != 4 * i + 3)
            return MCL_FAIL(MCL_ERROR_WRONG_RESULT, "the kernel's result %u is wrong", i);
    return mcl_unmap(rt, &mapping);
}

static void check_kernel(examination *exam, mcl_runtime *rt) {
    mcl_kernel_desc desc = {.name = "probe"};
    cl_kernel kernel;
    note_step(exam, "compiling a kernel");
    const double start = mcl_clock_ms();
    if (mcl_program_create(rt, &(mcl_program_desc){.source = probe_cl, .no_cache = true},
                           &desc.program) != CL_SUCCESS ||
        mcl_kernel_create(rt, &desc, &kernel) != CL_SUCCESS) {
        note_problem(exam, "compile", "install a build of the driver that has a working compiler",
                     "%s", mcl_error_message());
        return;
    }
    note_ok(exam, "compile", "a kernel builds from source in %.0f ms", mcl_clock_ms() - start);

    note_step(exam, "running a kernel");
    exam->kernel_ran = run_probe(exam, rt, kernel) == CL_SUCCESS;
    if (exam->kernel_ran)
        note_ok(exam, "run", "its %d results are right", ITEMS);
    else
        note_problem(exam, "run",
                     "look in dmesg for GPU faults; the driver's library must match its kernel "
                     "driver and firmware",
                     "%s", mcl_error_message());
}

static void check_cache(examination *exam, const char *folder) {
    if (!folder)
        note_ok(exam, "cache", "compiled programs are not cached");
    else if (mcl_folder_create(folder) == CL_SUCCESS && access(folder, W_OK | X_OK) == 0)
        note_ok(exam, "cache", "compiled programs are kept in %s", folder);
    else
        note_problem(exam, "cache", "set MALICL_CACHE_DIR to a folder that you can write",
                     "every start compiles again, since %s cannot be written: %s", folder,
                     strerror(errno));
}

/* A driver without timestamps is no fault: it only makes times less exact. */
static void note_clock(examination *exam, const mcl_runtime *rt) {
    note_text(exam, "clock", mcl_clock_name(mcl_runtime_clock(rt)));
    if (mcl_runtime_clock(rt) == MCL_CLOCK_HOST)
        note_ok(exam, "timing",
                "the driver refuses profiling, so kernels are timed on the host's clock%s",
                strcmp(rt->device.platform_name, "rusticl") == 0
                    ? "; Mesa needs GPU timestamps from a newer Linux kernel"
                    : "");
}

void check_device(examination *exam, const char *spec) {
    mcl_device_info device;
    mcl_runtime *rt;
    char text[512];
    note_step(exam, "choosing a device");
    if (mcl_device_find(spec, &device) != CL_SUCCESS) {
        note_problem(
            exam, "context",
            unless_caused_below(exam, "see the platforms above, and --device or MALICL_DEVICE"),
            "%s", mcl_error_message());
        return;
    }
    note_compute_facts(exam, &device);
    note_memory_facts(exam, &device);

    note_step(exam, "creating a context");
    if (mcl_runtime_create(&(mcl_runtime_desc){.device_id = device.id}, &rt) != CL_SUCCESS) {
        note_problem(exam, "context",
                     unless_caused_below(exam, "see what dmesg says about the driver"), "%s",
                     mcl_error_message());
        return;
    }
    if (*rt->device.choose_as.model)
        note_text(exam, "choose_as", rt->device.choose_as.model);
    note_ok(exam, "context", "created on %s", mcl_device_describe(&rt->device, text, sizeof text));
    note_clock(exam, rt);
    check_kernel(exam, rt);
    check_cache(exam, rt->spare_cache_dir ? rt->spare_cache_dir : rt->cache_dir);
    note_step(exam, "releasing the context");
    mcl_runtime_destroy(rt);
}

/* Asks a driver the questions on which the fake driver's Mesa profile must agree with Mesa.
 *
 *     mesa_questions         prints the answers
 *     mesa_questions FILE    fails, and prints the differences, unless they are those in FILE
 *
 * mesa_answers.txt holds what Mesa 25.0 says of a G610. The test suite compares the fake driver
 * with that file, and CI compares the real one. No answer depends on a kernel's execution. */
#include <malicl/malicl.h>

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

static FILE *expected;
static int differences;

static void answer(const char *question, const char *format, ...) MCL_PRINTF(2, 3);
static void answer(const char *question, const char *format, ...) {
    char value[256], line[512], wanted[512] = "nothing\n";
    va_list args;
    va_start(args, format);
    vsnprintf(value, sizeof value, format, args);
    va_end(args);
    snprintf(line, sizeof line, "%s: %s\n", question, value);
    if (!expected) {
        fputs(line, stdout);
    } else if (!fgets(wanted, sizeof wanted, expected) || strcmp(wanted, line) != 0) {
        printf("expected %s     got %s", wanted, line);
        differences++;
    }
}

static void answer_status(const char *question, cl_int status) {
    answer(question, "%d", status);
}

static void answer_truth(const char *question, bool truth) {
    answer(question, "%s", truth ? "yes" : "no");
}

/* clang-format off */
#define ROW(name) {#name, CL_DEVICE_##name}
static const struct {
    const char *question;
    cl_device_info name;
} texts[] = {ROW(NAME), ROW(VENDOR), ROW(VERSION), ROW(OPENCL_C_VERSION), ROW(PROFILE)},
  numbers[] = {
    ROW(TYPE), ROW(VENDOR_ID), ROW(MAX_COMPUTE_UNITS), ROW(MAX_CLOCK_FREQUENCY),
    ROW(MAX_WORK_GROUP_SIZE), ROW(NATIVE_VECTOR_WIDTH_CHAR), ROW(NATIVE_VECTOR_WIDTH_FLOAT),
    ROW(PREFERRED_VECTOR_WIDTH_FLOAT), ROW(NATIVE_VECTOR_WIDTH_HALF), ROW(SINGLE_FP_CONFIG),
    ROW(DOUBLE_FP_CONFIG), ROW(HOST_UNIFIED_MEMORY), ROW(MEM_BASE_ADDR_ALIGN),
    ROW(GLOBAL_MEM_CACHE_TYPE), ROW(GLOBAL_MEM_CACHELINE_SIZE), ROW(GLOBAL_MEM_CACHE_SIZE),
    ROW(LOCAL_MEM_TYPE), ROW(LOCAL_MEM_SIZE), ROW(MAX_CONSTANT_BUFFER_SIZE), ROW(MAX_CONSTANT_ARGS),
    ROW(MAX_PARAMETER_SIZE), ROW(IMAGE_SUPPORT), ROW(IMAGE2D_MAX_WIDTH), ROW(IMAGE2D_MAX_HEIGHT),
    ROW(IMAGE_PITCH_ALIGNMENT), ROW(IMAGE_BASE_ADDRESS_ALIGNMENT), ROW(MAX_READ_IMAGE_ARGS),
    ROW(MAX_WRITE_IMAGE_ARGS), ROW(MAX_SAMPLERS), ROW(QUEUE_PROPERTIES),
    ROW(PROFILING_TIMER_RESOLUTION), ROW(SVM_CAPABILITIES), ROW(DEVICE_ENQUEUE_CAPABILITIES),
    ROW(NON_UNIFORM_WORK_GROUP_SUPPORT)};
/* clang-format on */

static void ask_device(const mcl_device_info *device) {
    static const char *const extensions[] = {"cl_khr_fp16",
                                             "cl_khr_fp64",
                                             "cl_khr_int64_base_atomics",
                                             "cl_khr_global_int32_base_atomics",
                                             "cl_khr_extended_versioning",
                                             "cl_khr_image2d_from_buffer",
                                             "cl_ext_image_requirements_info",
                                             "cl_arm_import_memory",
                                             "cl_arm_printf",
                                             "cl_arm_scheduling_controls"};
    const size_t *sizes = device->max_work_item_sizes;
    answer("platform", "%s", device->platform_name);
    for (size_t i = 0; i < MCL_COUNT(texts); i++) {
        char text[128] = "";
        clGetDeviceInfo(device->id, texts[i].name, sizeof text, text, NULL);
        answer(texts[i].question, "'%s'", text);
    }
    for (size_t i = 0; i < MCL_COUNT(numbers); i++) {
        unsigned long long value = 0;
        if (clGetDeviceInfo(device->id, numbers[i].name, sizeof value, &value, NULL) == CL_SUCCESS)
            answer(numbers[i].question, "%llu", value);
        else
            answer(numbers[i].question, "refused");
    }
    answer("MAX_WORK_ITEM_SIZES", "%zu %zu %zu", sizes[0], sizes[1], sizes[2]);
    for (size_t i = 0; i < MCL_COUNT(extensions); i++)
        answer_truth(extensions[i], mcl_extension_supported(device->id, extensions[i]));
}

static void ask_queues(const mcl_runtime *rt) {
    static const struct {
        const char *question;
        cl_command_queue_properties bits;
    } kinds[] = {{"a queue with profiling", CL_QUEUE_PROFILING_ENABLE},
                 {"an out-of-order queue", CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE},
                 {"a device queue", CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE | CL_QUEUE_ON_DEVICE}};
    for (size_t i = 0; i < MCL_COUNT(kinds); i++) {
        const cl_queue_properties list[] = {CL_QUEUE_PROPERTIES, kinds[i].bits, 0};
        cl_int status;
        cl_command_queue queue =
            clCreateCommandQueueWithProperties(rt->context, rt->device.id, list, &status);
        if (queue)
            clReleaseCommandQueue(queue);
        answer_status(kinds[i].question, status);
    }
    answer("the runtime's clock", "%s", mcl_clock_name(mcl_runtime_clock(rt)));
}

static void answer_creation(const char *question, cl_mem made, const cl_int *status) {
    answer_status(question, *status);
    if (made)
        clReleaseMemObject(made);
}

static cl_int ask_buffers(mcl_runtime *rt, cl_mem buffer) {
    cl_int status;
    for (size_t origin = 128; origin <= 512; origin *= 2) {
        char question[64];
        snprintf(question, sizeof question, "a sub-buffer at %zu", origin);
        answer_creation(question,
                        clCreateSubBuffer(buffer, 0, CL_BUFFER_CREATE_TYPE_REGION,
                                          &(cl_buffer_region){origin, 64}, &status),
                        &status);
    }
    answer_creation("an empty buffer", clCreateBuffer(rt->context, 0, 0, NULL, &status), &status);

    /* A mapping is a copy if what is written through a map for reading never reaches the buffer. */
    mcl_mapping mapping;
    unsigned char byte = 1;
    MCL_TRY_CL(clEnqueueWriteBuffer(rt->queue, buffer, CL_TRUE, 0, 1, &byte, 0, NULL, NULL));
    MCL_TRY(mcl_map(rt, buffer, CL_MAP_READ, &mapping));
    answer_truth("a map shows the contents", *(unsigned char *)mapping.data == 1);
    *(unsigned char *)mapping.data = 2;
    MCL_TRY(mcl_unmap(rt, &mapping));
    MCL_TRY_CL(clEnqueueReadBuffer(rt->queue, buffer, CL_TRUE, 0, 1, &byte, 0, NULL, NULL));
    answer_truth("a map is a copy", byte == 1);
    answer_truth("mcl_map_copies", mcl_map_copies(&rt->device));

    static _Alignas(4096) char page[4096];
    bool copies;
    mcl_import_desc desc = {.size = sizeof page, .copies = &copies};
    cl_mem import;
    answer_status("an import", mcl_import_host(rt, page, &desc, &import));
    desc.allow_fallback = true;
    MCL_TRY(mcl_import_host(rt, page, &desc, &import));
    answer_truth("USE_HOST_PTR is a copy", copies);
    MCL_TRY(mcl_map(rt, import, CL_MAP_READ, &mapping));
    answer_truth("USE_HOST_PTR maps to the host's pointer", mapping.data == page);
    MCL_TRY(mcl_unmap(rt, &mapping));

    MCL_TRY(mcl_buffer_create(rt, &(mcl_buffer_desc){.size = 64, .device_only = true}, &buffer));
    answer_status("a map without host access", mcl_map(rt, buffer, CL_MAP_READ, &mapping));
    return CL_SUCCESS;
}

/* Mesa has more channel orders than the fake driver's back end. These are the ones in common. */
static void ask_images(const mcl_runtime *rt, cl_mem buffer) {
    static const cl_channel_order orders[] = {CL_R, CL_RGBA, CL_BGRA};
    static const cl_channel_type types[] = {CL_UNORM_INT8,     CL_UNSIGNED_INT8, CL_SIGNED_INT8,
                                            CL_UNORM_INT16,    CL_HALF_FLOAT,    CL_FLOAT,
                                            CL_UNSIGNED_INT16, CL_UNSIGNED_INT32};
    for (size_t o = 0; o < MCL_COUNT(orders); o++) {
        char has[MCL_COUNT(types) + 1] = "", question[64];
        for (size_t t = 0; t < MCL_COUNT(types); t++) {
            const cl_image_format format = {orders[o], types[t]};
            has[t] = mcl_image_format_supported(rt->context, 0, format) ? 'y' : 'n';
        }
        snprintf(question, sizeof question, "the types of %s", mcl_channel_order_name(orders[o]));
        answer(question, "%s", has);
    }
    const cl_image_format rgba = {CL_RGBA, CL_UNORM_INT8};
    cl_image_desc desc = {
        .image_type = CL_MEM_OBJECT_IMAGE2D, .image_width = 64, .image_height = 2};
    cl_int status;
    desc.buffer = buffer;
    answer_creation("an image over a buffer",
                    clCreateImage(rt->context, 0, &rgba, &desc, NULL, &status), &status);
    desc.buffer = NULL;
    desc.image_width = rt->device.max_image_width + 1;
    answer_creation("too wide an image", clCreateImage(rt->context, 0, &rgba, &desc, NULL, &status),
                    &status);
}

static cl_int launch(const mcl_runtime *rt, cl_kernel kernel, const size_t global[2],
                     const size_t *local) {
    return clEnqueueNDRangeKernel(rt->queue, kernel, 2, NULL, global, local, 0, NULL, NULL);
}

static cl_int ask_kernels(mcl_runtime *rt, cl_mem buffer) {
    mcl_kernel_desc desc = {.source = "kernel void one(global int *out) { *out = 1; }",
                            .name = "one"};
    cl_kernel kernel;
    size_t size;
    MCL_TRY(mcl_kernel_create(rt, &desc, &kernel));
    MCL_TRY_CL(clGetKernelWorkGroupInfo(kernel, rt->device.id, CL_KERNEL_WORK_GROUP_SIZE,
                                        sizeof size, &size, NULL));
    answer("a kernel's largest group", "%zu", size);
    MCL_TRY_CL(clGetKernelWorkGroupInfo(kernel, rt->device.id,
                                        CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, sizeof size,
                                        &size, NULL));
    answer("a kernel's preferred multiple", "%zu", size);

    const size_t global[] = {512, 4};
    answer_status("a launch without arguments", launch(rt, kernel, global, NULL));
    MCL_TRY_CL(clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffer));
    answer_status("a group of 256x1", launch(rt, kernel, global, (size_t[]){256, 1}));
    answer_status("a group of 512x1", launch(rt, kernel, global, (size_t[]){512, 1}));
    answer_status("a group of 256x2", launch(rt, kernel, global, (size_t[]){256, 2}));
    answer_status("a group that does not divide", launch(rt, kernel, global, (size_t[]){3, 1}));
    answer_status("an empty range", launch(rt, kernel, (size_t[]){0, 1}, NULL));

    cl_event event;
    cl_ulong time = 1;
    MCL_TRY_CL(clEnqueueNDRangeKernel(rt->queue, kernel, 2, NULL, global, NULL, 0, NULL, &event));
    MCL_TRY(mcl_scope_own_event(rt->scope, event));
    answer_status("a wait for a launch", clWaitForEvents(1, &event));
    answer_status("a launch's timestamp", clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END,
                                                                  sizeof time, &time, NULL));
    answer_truth("that timestamp is zero", time == 0);
    return mcl_error_check(clFinish(rt->queue), "clFinish");
}

static cl_int ask(mcl_runtime *rt) {
    cl_mem buffer;
    MCL_TRY(mcl_buffer_create(rt, &(mcl_buffer_desc){.size = 4096}, &buffer));
    ask_device(&rt->device);
    ask_queues(rt);
    ask_images(rt, buffer);
    MCL_TRY(ask_buffers(rt, buffer));
    return ask_kernels(rt, buffer);
}

int main(int argc, char **argv) {
    if (argc > 1 && !(expected = fopen(argv[1], "r"))) {
        perror(argv[1]);
        return EXIT_FAILURE;
    }
    mcl_runtime *rt;
    if (mcl_runtime_create(&(mcl_runtime_desc){.no_cache = true}, &rt) || ask(rt)) {
        printf("%s\n", mcl_error_message());
        differences++;
    }
    mcl_runtime_destroy(rt);
    if (expected && fgetc(expected) != EOF) {
        puts("the file has answers to questions that were not asked");
        differences++;
    }
    return differences ? EXIT_FAILURE : EXIT_SUCCESS;
}

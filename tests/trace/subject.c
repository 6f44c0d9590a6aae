/* A plain OpenCL 1.2 program for the tests to trace: subject SCENARIO... */
#define CL_USE_DEPRECATED_OPENCL_1_1_APIS
#include <malicl/base.h>

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#define CHECK(call) check((call), #call)
#define WORDS ((size_t)65536)
#define BYTES (WORDS * sizeof(cl_uint))

static const char *source =
    "kernel void bump(global uint *v) { v[get_global_id(1) * 24 + get_global_id(0)] += 1; }\n"
    "kernel void staged(global uint *v, local uint *tile) {\n"
    "    tile[get_local_id(0)] = v[get_global_id(0)];\n"
    "    barrier(CLK_LOCAL_MEM_FENCE);\n"
    "    v[get_global_id(0)] = tile[0];\n"
    "}\n";

static cl_device_id device;
static cl_context context;
static cl_command_queue queue;
static cl_mem buffer;
static cl_kernel bump, staged;
static cl_uint host[WORDS];
static cl_int status;

static void check(cl_int result, const char *call) {
    if (result != CL_SUCCESS) {
        fprintf(stderr, "%s: %d\n", call, result);
        exit(1);
    }
}

static void start(void) {
    cl_platform_id platform;
    CHECK(clGetPlatformIDs(1, &platform, NULL));
    CHECK(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 1, &device, NULL));
    context = clCreateContext(NULL, 1, &device, NULL, NULL, NULL);
    queue = clCreateCommandQueue(context, device, 0, NULL);
    buffer =
        clCreateBuffer(context, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, BYTES, NULL, &status);
    CHECK(status);
}

static void stop(void) {
    if (bump)
        CHECK(clReleaseKernel(bump) | clReleaseKernel(staged));
    CHECK(clReleaseMemObject(buffer) | clReleaseCommandQueue(queue) | clReleaseContext(context));
}

static void build(void) {
    if (bump)
        CHECK(clReleaseKernel(bump) | clReleaseKernel(staged));
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, NULL);
    CHECK(clBuildProgram(program, 1, &device, "-D QUOTED=\"a\"", NULL, NULL));
    bump = clCreateKernel(program, "bump", NULL);
    staged = clCreateKernel(program, "staged", NULL);
    CHECK(clSetKernelArg(bump, 0, sizeof buffer, &buffer));
    CHECK(clSetKernelArg(staged, 0, sizeof buffer, &buffer));
    CHECK(clReleaseProgram(program));
}

static void launch(cl_command_queue on, const cl_event *after, cl_event *event) {
    const size_t global[] = {24, 50}, local[] = {8, 2};
    CHECK(clEnqueueNDRangeKernel(on, bump, 2, NULL, global, local, after ? 1 : 0, after, event));
}

/* Prints what the program can see of profiling, which it did not ask for. */
static void tidy(void) {
    const cl_uint seven = 7;
    cl_event event;
    cl_ulong value;
    CHECK(clEnqueueFillBuffer(queue, buffer, &seven, sizeof seven, 0, BYTES, 0, NULL, NULL));
    for (int i = 0; i < 10; i++)
        launch(queue, NULL, i == 9 ? &event : NULL);
    cl_uint *mapped =
        clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ, 0, 4004, 0, NULL, NULL, NULL);
    printf("value %u\n", mapped[1000]);
    CHECK(clEnqueueUnmapMemObject(queue, buffer, mapped, 0, NULL, NULL));
    CHECK(clFinish(queue));
    CHECK(clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof value, &value, NULL));
    printf("properties %d\n", (int)value);
    printf("profile %d\n",
           clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof value, &value, NULL));
    CHECK(clReleaseEvent(event));
}

static void wasteful(void) {
    const size_t size = 6;
    build();
    CHECK(clSetKernelArg(staged, 1, 4096, NULL));
    for (int i = 0; i < 10; i++) {
        CHECK(clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, BYTES, host, 0, NULL, NULL));
        CHECK(clEnqueueNDRangeKernel(queue, staged, 1, NULL, &size, &size, 0, NULL, NULL));
        CHECK(clFinish(queue));
    }
    static cl_mem kept;
    kept = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, BYTES, host, NULL);
    clEnqueueReadBuffer(queue, kept, CL_TRUE, BYTES, BYTES, host, 0, NULL, NULL);
    clGetExtensionFunctionAddress("clNoSuchCall");
}

static void images(void) {
    const size_t origin[3] = {0}, region[] = {13, 7, 1};
    const cl_image_desc desc = {CL_MEM_OBJECT_IMAGE2D, .image_width = 13, .image_height = 7};
    size_t pitch;
    cl_mem image = clCreateImage(context, CL_MEM_READ_ONLY, &(cl_image_format){CL_RGBA, CL_FLOAT},
                                 &desc, NULL, NULL);
    CHECK(clEnqueueWriteImage(queue, image, CL_FALSE, origin, region, 0, 0, host, 0, NULL, NULL));
    CHECK(clEnqueueCopyImageToBuffer(queue, image, buffer, origin, region, 0, 0, NULL, NULL));
    CHECK(clEnqueueReadBufferRect(queue, buffer, CL_TRUE, origin, origin, region, 0, 0, 0, 0, host,
                                  0, NULL, NULL));
    void *mapped = clEnqueueMapImage(queue, image, CL_TRUE, CL_MAP_READ, origin, region, &pitch,
                                     NULL, 0, NULL, NULL, NULL);
    CHECK(clEnqueueUnmapMemObject(queue, image, mapped, 0, NULL, NULL));
    CHECK(clFinish(queue) | clReleaseMemObject(image));
}

/* Prints the kernel's time as the program itself measures it. */
static void profiled(void) {
    cl_command_queue own = clCreateCommandQueue(context, device, CL_QUEUE_PROFILING_ENABLE, NULL);
    cl_event event;
    launch(own, NULL, &event);
    CHECK(clWaitForEvents(1, &event));
    for (cl_uint name = CL_PROFILING_COMMAND_QUEUED; name <= CL_PROFILING_COMMAND_END; name++) {
        cl_ulong ns;
        CHECK(clGetEventProfilingInfo(event, name, sizeof ns, &ns, NULL));
        printf("%llu\n", (unsigned long long)ns);
    }
    CHECK(clReleaseEvent(event) | clReleaseCommandQueue(own));
}

/* A tracer that waited for a launch would never get to open the gate. */
static void gated(void) {
    cl_event gate = clCreateUserEvent(context, NULL);
    cl_command_queue other = clCreateCommandQueue(context, device, 0, NULL);
    launch(queue, &gate, NULL);
    launch(queue, NULL, NULL);
    CHECK(clFinish(other) | clReleaseCommandQueue(other));
    CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
    CHECK(clFinish(queue) | clReleaseEvent(gate));
}

static void stuck(void) {
    cl_event gate = clCreateUserEvent(context, NULL);
    launch(queue, &gate, NULL);
}

/* The second launch ends while the first still waits. */
static void unordered(void) {
    cl_event gate = clCreateUserEvent(context, NULL), second;
    cl_command_queue own =
        clCreateCommandQueue(context, device, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE, NULL);
    launch(own, &gate, NULL);
    launch(own, NULL, &second);
    CHECK(clWaitForEvents(1, &second));
}

/* Stores an extension call in the function pointer at `function`, or exits as unsupported. */
static void look_up(const char *name, void *function) {
    cl_platform_id platform;
    CHECK(clGetPlatformIDs(1, &platform, NULL));
    void *address = clGetExtensionFunctionAddressForPlatform(platform, name);
    if (!address)
        exit(77);
    memcpy(function, &address, sizeof address);
}

static void command_buffer(void) {
    void *(*create)(cl_uint, const cl_command_queue *, const cl_ulong *, cl_int *);
    cl_int (*finalize)(void *), (*release)(void *);
    look_up("clCreateCommandBufferKHR", &create);
    look_up("clFinalizeCommandBufferKHR", &finalize);
    look_up("clReleaseCommandBufferKHR", &release);
    void *commands = create(1, &queue, NULL, &status);
    CHECK(status);
    CHECK(finalize(commands));
    CHECK(release(commands));
}

/* Launches with each label, and then with new kernels, which may get the handles of old ones. */
static void labels(void) {
    static char overlong[5000];
    void (*set_label)(cl_kernel, const char *);
    cl_program program;
    look_up("clSetKernelLabelMALICL", &set_label);
    const char *const texts[] = {"first", NULL, "q\"\\\n\xff\xc3\xa9", "",
                                 memset(overlong, 'x', sizeof overlong - 1)};
    for (size_t i = 0; i < MCL_COUNT(texts); i++) {
        set_label(bump, texts[i]);
        CHECK(clRetainKernel(bump));
        CHECK(clReleaseKernel(bump));
        launch(queue, NULL, NULL);
    }
    CHECK(clGetKernelInfo(bump, CL_KERNEL_PROGRAM, sizeof program, &program, NULL));
    for (int i = 0; i < 40; i++) {
        cl_kernel both[2] = {0};
        CHECK(clFinish(queue));
        set_label(bump, "stale");
        CHECK(clReleaseKernel(bump));
        if (i % 2)
            both[0] = clCreateKernel(program, "bump", NULL);
        else
            CHECK(clCreateKernelsInProgram(program, 2, both, NULL));
        if (both[1])
            CHECK(clReleaseKernel(both[1]));
        bump = both[0];
        CHECK(clSetKernelArg(bump, 0, sizeof buffer, &buffer));
        launch(queue, NULL, NULL);
    }
    CHECK(clFinish(queue));
}

typedef cl_mem import_fn(cl_context, cl_mem_flags, const intptr_t *, void *, size_t, cl_int *);

/* Imports twice, and releases only the first. */
static void imports(void) {
    static _Alignas(4096) char frames[2][8192];
    import_fn *import;
#ifdef LINKED_TO_LIBMALI
    extern import_fn clImportMemoryARM;
    import = clImportMemoryARM;
#else
    look_up("clImportMemoryARM", &import);
#endif
    static cl_mem made[2];
    for (size_t i = 0; i < 2; i++) {
        made[i] = import(context, CL_MEM_READ_ONLY, NULL, frames[i], sizeof frames[i], &status);
        CHECK(status);
    }
    CHECK(clReleaseMemObject(made[0]));
}

/* A frame loop with every fault of its kind. */
static void frames(void) {
    for (int frame = 0; frame < 7; frame++) {
        build();
        cl_mem scratch = clCreateBuffer(context, CL_MEM_READ_WRITE, 1000, NULL, NULL);
        launch(queue, NULL, NULL);
        void *mapped =
            clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_READ, 0, BYTES, 0, NULL, NULL, NULL);
        CHECK(clEnqueueUnmapMemObject(queue, buffer, mapped, 0, NULL, NULL));
        CHECK(clReleaseMemObject(scratch));
    }
}

static void release_from_callback(cl_event event, cl_int state, void *user) {
    (void)state;
    (void)user;
    CHECK(clReleaseEvent(event));
}

/* The event has ended, so the driver calls back from inside clSetEventCallback. */
static void callback(void) {
    cl_event event;
    launch(queue, NULL, &event);
    CHECK(clFinish(queue));
    CHECK(clSetEventCallback(event, CL_COMPLETE, release_from_callback, NULL));
}

static void *work_on_thread(void *own) {
    for (int i = 0; i < 500; i++)
        CHECK(clEnqueueFillBuffer(own, buffer, &i, sizeof i, 0, 64, 0, NULL, NULL));
    CHECK(clFinish(own));
    return NULL;
}

static void threads(void) {
    pthread_t ids[4];
    cl_command_queue queues[] = {queue, clCreateCommandQueue(context, device, 0, NULL)};
    for (size_t i = 0; i < MCL_COUNT(ids); i++)
        CHECK(pthread_create(&ids[i], NULL, work_on_thread, queues[i % 2]));
    for (size_t i = 0; i < MCL_COUNT(ids); i++)
        CHECK(pthread_join(ids[i], NULL));
    CHECK(clReleaseCommandQueue(queues[1]));
}

static void forked(void) {
    const pid_t child = fork();
    cl_uint units;
    for (int i = 0; i < 3000; i++)
        CHECK(clGetDeviceInfo(device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, NULL));
    if (child == 0)
        _exit(0);
    waitpid(child, NULL, 0);
}

static void killed(void) {
    raise(SIGKILL);
}

static void killed_with_parent(void) {
    kill(getppid(), SIGKILL);
    raise(SIGKILL);
}

static void quit(void) {
    exit(3);
}

static void quit_at_once(void) {
    _Exit(3);
}

static void quit_quickly(void) {
    quick_exit(3);
}

int main(int argc, char **argv) {
    static const struct {
        const char *name;
        void (*run)(void);
    } scenarios[] = {
        {"build", build},
        {"tidy", tidy},
        {"wasteful", wasteful},
        {"images", images},
        {"profiled", profiled},
        {"gated", gated},
        {"stuck", stuck},
        {"callback", callback},
        {"threads", threads},
        {"forked", forked},
        {"killed", killed},
        {"killed_with_parent", killed_with_parent},
        {"quit", quit},
        {"imports", imports},
        {"command_buffer", command_buffer},
        {"frames", frames},
        {"labels", labels},
        {"quit_at_once", quit_at_once},
        {"quit_quickly", quit_quickly},
        {"unordered", unordered},
    };
    start();
    for (int i = 1; i < argc; i++)
        for (size_t j = 0; j < MCL_COUNT(scenarios); j++)
            if (strcmp(argv[i], scenarios[j].name) == 0)
                scenarios[j].run();
    stop();
    return 0;
}

/* A program in the manner of 2013: the helpers of common.h, and plain OpenCL 1.1 for the rest.
 * Usage: old_program FILE.cl, to run its kernel `triple`; or old_program, for the rest. */
#include "common.h"

#include <CL/cl.h>

using namespace std;

#define REQUIRE(condition)                                                                         \
    if (!(condition))                                                                              \
    return cerr << "line " << __LINE__ << ": " #condition "\n", false

struct Objects {
    cl_context context;
    cl_command_queue queue;
    cl_device_id device;
    cl_program program;
    cl_kernel kernel;
    cl_mem memory[3]; /* the last stays null */
};

static bool runKernel(Objects &o, const char *path) {
    cl_int values[] = {1, -2, 3, 40, 500}, status;
    const size_t count = MCL_COUNT(values);
    REQUIRE(createProgram(o.context, o.device, path, &o.program));
    o.kernel = clCreateKernel(o.program, "triple", &status);
    REQUIRE(checkSuccess(status));
    o.memory[0] = clCreateBuffer(o.context, CL_MEM_COPY_HOST_PTR, sizeof values, values, &status);
    REQUIRE(checkSuccess(status));
    REQUIRE(checkSuccess(clSetKernelArg(o.kernel, 0, sizeof(cl_mem), &o.memory[0])));

    cl_event event;
    REQUIRE(checkSuccess(
        clEnqueueNDRangeKernel(o.queue, o.kernel, 1, NULL, &count, NULL, 0, NULL, &event)));
    REQUIRE(printProfilingInfo(event));
    REQUIRE(checkSuccess(clReleaseEvent(event)));
    REQUIRE(checkSuccess(clEnqueueReadBuffer(o.queue, o.memory[0], CL_TRUE, 0, sizeof values,
                                             values, 0, NULL, NULL)));
    for (size_t i = 0; i < count; i++)
        cout << values[i] << ' ';
    return true;
}

static bool describe(Objects &o) {
    const cl_image_format format = {CL_RGBA, CL_UNORM_INT8};
    cl_int status;
    o.memory[1] = clCreateImage2D(o.context, CL_MEM_READ_ONLY, &format, 4, 4, 0, NULL, &status);
    REQUIRE(checkSuccess(status));
    REQUIRE(printSupported2DImageFormats(o.context));

    REQUIRE(isExtensionSupported(o.device, "cl_khr_byte_addressable_store"));
    REQUIRE(!isExtensionSupported(o.device, "cl_khr_byte"));
    REQUIRE(errorNumberToString(CL_INVALID_KERNEL) == "CL_INVALID_KERNEL");
    REQUIRE(imageChannelOrderToString(CL_BGRA) == "CL_BGRA");
    REQUIRE(imageChannelDataTypeToString(CL_HALF_FLOAT) == "CL_HALF_FLOAT");
    REQUIRE(cleanUpOpenCL(0, 0, 0, 0, NULL, 0));

    /* Each of these prints one error. */
    cl_command_queue queue = o.queue;
    cl_device_id device;
    REQUIRE(!checkSuccess(CL_MAP_FAILURE));
    REQUIRE(!createCommandQueue(0, &queue, &device) && !queue);
    REQUIRE(!printProfilingInfo(0));
    REQUIRE(!printSupported2DImageFormats(0));
    REQUIRE(!isExtensionSupported(0, "cl_khr_fp16"));
    return true;
}

/* Everything that was made holds the context, so its count shows a leak or a second release. */
static bool cleanUp(Objects &o) {
    cl_uint references = 1;
    REQUIRE(!o.context || checkSuccess(clRetainContext(o.context)));
    REQUIRE(cleanUpOpenCL(o.context, o.queue, o.program, o.kernel, o.memory, 3));
    if (o.context) {
        /* A driver may let go of a finished command a moment later. */
        const double deadline = mcl_clock_ms() + 10000;
        do {
            clGetContextInfo(o.context, CL_CONTEXT_REFERENCE_COUNT, sizeof references, &references,
                             NULL);
        } while (references > 1 && mcl_clock_ms() < deadline);
        clReleaseContext(o.context);
    }
    REQUIRE(references == 1);
    return true;
}

int main(int argc, char **argv) {
    Objects o = Objects();
    const bool ok = createContext(&o.context) &&
                    createCommandQueue(o.context, &o.queue, &o.device) &&
                    (argc > 1 ? runKernel(o, argv[1]) : describe(o));
    return !cleanUp(o) ? 3 : ok ? 0 : 1;
}

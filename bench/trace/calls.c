/* Makes many cheap calls, for trace.py to time with and without the tracer.
 * Usage: trace_calls arguments|frames|launches|held CALLS */
#define _POSIX_C_SOURCE 200809L
#include <malicl/malicl.h>

#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <time.h>

enum {
    LAUNCHES_PER_FINISH = 256
};

/* This thread's own time, which other load on the machine disturbs less than the wall clock's. */
static double thread_us(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e6 + (double)now.tv_nsec / 1e3;
}

static long peak_kib(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_maxrss;
}

/* Every `period`th call is a launch, and the rest set its argument. */
static cl_int make_calls(const mcl_runtime *rt, cl_kernel kernel, size_t period, size_t count) {
    const size_t one = 1;
    for (cl_uint i = 1, launches = 0; i <= count; i++) {
        if (i % period != 0) {
            MCL_TRY_CL(clSetKernelArg(kernel, 0, sizeof i, &i));
            continue;
        }
        MCL_TRY_CL(clEnqueueNDRangeKernel(rt->queue, kernel, 1, NULL, &one, &one, 0, NULL, NULL));
        if (++launches % LAUNCHES_PER_FINISH == 0)
            MCL_TRY_CL(clFinish(rt->queue));
    }
    return mcl_error_check(clFinish(rt->queue), "clFinish");
}

/* Each batch waits behind a user event, so the driver's threads stay out of the measurement. */
static cl_int make_held_launches(const mcl_runtime *rt, cl_kernel kernel, size_t count) {
    const size_t one = 1;
    for (size_t done = 0; done < count; done += LAUNCHES_PER_FINISH) {
        cl_int status;
        cl_event gate = clCreateUserEvent(rt->context, &status);
        MCL_TRY(mcl_error_check(status, "clCreateUserEvent"));
        for (size_t i = 0; i < LAUNCHES_PER_FINISH && status == CL_SUCCESS; i++)
            status = clEnqueueNDRangeKernel(rt->queue, kernel, 1, NULL, &one, &one, i ? 0 : 1,
                                            i ? NULL : &gate, NULL);
        clSetUserEventStatus(gate, CL_COMPLETE);
        clReleaseEvent(gate);
        MCL_TRY(mcl_error_check(status, "clEnqueueNDRangeKernel"));
        MCL_TRY_CL(clFinish(rt->queue));
    }
    return CL_SUCCESS;
}

static cl_int measure(mcl_runtime *rt, const char *workload, size_t count) {
    const size_t period = !strcmp(workload, "launches") ? 1
                          : !strcmp(workload, "frames") ? 4
                                                        : SIZE_MAX;
    const mcl_kernel_desc desc = {.source = "kernel void idle(uint n) {}", .name = "idle"};
    cl_kernel kernel;
    MCL_TRY(mcl_kernel_create(rt, &desc, &kernel));
    MCL_TRY(make_calls(rt, kernel, 2, 10000));
    const long before_kib = peak_kib();
    const double start_us = thread_us();
    MCL_TRY(strcmp(workload, "held") ? make_calls(rt, kernel, period, count)
                                     : make_held_launches(rt, kernel, count));
    printf("{\"us_per_call\": %.4f, \"growth_kib\": %ld}\n",
           (thread_us() - start_us) / (double)count, peak_kib() - before_kib);
    return CL_SUCCESS;
}

int main(int argc, char **argv) {
    if (argc != 3) {
        fputs("Usage: trace_calls arguments|frames|launches|held CALLS\n", stderr);
        return 2;
    }
    mcl_runtime *rt;
    cl_int status = mcl_runtime_create(&(mcl_runtime_desc){.no_profiling = true}, &rt);
    if (status == CL_SUCCESS)
        status = measure(rt, argv[1], strtoul(argv[2], NULL, 10));
    if (status != CL_SUCCESS)
        fprintf(stderr, "trace_calls: %s\n", mcl_error_message());
    mcl_runtime_destroy(rt);
    return status != CL_SUCCESS;
}

/* Plain cl* calls through the loader, over mock_opencl.c. */
#include "test_support.h"

#include <malicl/loader.h>

static char any; /* the mock takes any handle */
#define ANY ((void *)&any)

static void arguments_and_results_pass_through(void **state) {
    (void)state;
    const cl_mem_flags flags = 0x1122334455667788; /* takes a pair of registers on 32-bit Arm */
    cl_ulong seen[3];
    cl_int status = -1;
    assert_non_null(clCreateBuffer(ANY, flags, 77, seen, &status));
    assert_int_equal(status, CL_SUCCESS);
    const cl_ulong expected[] = {(uintptr_t)ANY, flags, 77};
    assert_memory_equal(seen, expected, sizeof expected);
    assert_null(mcl_loader_error());
}

static void a_call_that_the_library_lacks_is_an_error(void **state) {
    (void)state;
    cl_int status = CL_SUCCESS;
    assert_int_equal(clFinish(ANY), CL_INVALID_OPERATION);
    assert_null(clCreateUserEvent(ANY, &status));
    assert_int_equal(status, CL_INVALID_OPERATION);
    assert_null(clCreateUserEvent(ANY, NULL));
    assert_null(clGetExtensionFunctionAddressForPlatform(ANY, "clImportMemoryARM"));
    clSVMFree(ANY, NULL);
}

/* One call for each kind of object that the version is found from. The mock aborts in each. */
static void a_call_newer_than_the_platform_never_reaches_it(void **state) {
    (void)state;
    cl_int status = CL_SUCCESS;
    cl_ulong time;
    assert_null(clCreateCommandQueueWithProperties(ANY, ANY, NULL, &status));
    assert_int_equal(status, CL_INVALID_OPERATION);
    assert_null(clSVMAlloc(ANY, 0, 64, 0));
    assert_null(clCloneKernel(ANY, NULL));
    assert_int_equal(clEnqueueSVMUnmap(ANY, ANY, 0, NULL, NULL), CL_INVALID_OPERATION);
    assert_int_equal(clGetPipeInfo(ANY, 0, 0, NULL, NULL), CL_INVALID_OPERATION);
    assert_int_equal(clGetHostTimer(ANY, &time), CL_INVALID_OPERATION);
    assert_int_equal(clSetProgramSpecializationConstant(ANY, 0, 0, NULL), CL_INVALID_OPERATION);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arguments_and_results_pass_through),
        cmocka_unit_test(a_call_that_the_library_lacks_is_an_error),
        cmocka_unit_test(a_call_newer_than_the_platform_never_reaches_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

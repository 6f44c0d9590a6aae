/* Calls that the driver does not model. They fail, where an empty dispatch entry would crash. */
#include "driver.h"

/* The arguments are passed only so that they count as used. */
static cl_int refuse(const void *handle, ...) {
    return handle ? CL_INVALID_OPERATION : CL_INVALID_VALUE;
}

cl_int clCompileProgram(cl_program program, cl_uint num_devices, const cl_device_id *device_list,
                        const char *options, cl_uint num_input_headers, const cl_program *headers,
                        const char **names, void(CL_CALLBACK *notify)(cl_program, void *),
                        void *user) {
    ENTER();
    return refuse(program, num_devices, device_list, options, num_input_headers, headers, names,
                  notify, user);
}

cl_program clLinkProgram(cl_context context, cl_uint num_devices, const cl_device_id *device_list,
                         const char *options, cl_uint num_input_programs,
                         const cl_program *input_programs,
                         void(CL_CALLBACK *notify)(cl_program, void *), void *user,
                         cl_int *errcode) {
    CREATE(errcode, refuse(context, num_devices, device_list, options, num_input_programs,
                           input_programs, notify, user));
}

cl_mem clCreatePipe(cl_context context, cl_mem_flags flags, cl_uint packet_size, cl_uint packets,
                    const cl_pipe_properties *properties, cl_int *errcode) {
    CREATE_SINCE(2, 0, errcode, refuse(context, flags, packet_size, packets, properties));
}

void *clSVMAlloc(cl_context context, cl_svm_mem_flags flags, size_t size, cl_uint alignment) {
    if (enter(__func__, MCL_VERSION(2, 0, 0)) == CL_SUCCESS)
        refuse(context, flags, size, alignment);
    return NULL;
}

void clSVMFree(cl_context context, void *pointer) {
    if (enter(__func__, MCL_VERSION(2, 0, 0)) == CL_SUCCESS)
        refuse(context, pointer);
}

cl_int clSetKernelArgSVMPointer(cl_kernel kernel, cl_uint index, const void *value) {
    ENTER_SINCE(2, 0);
    return refuse(kernel, index, value);
}

cl_program clCreateProgramWithIL(cl_context context, const void *il, size_t length,
                                 cl_int *errcode) {
    CREATE_SINCE(2, 1, errcode, refuse(context, il, length));
}

cl_int clGetKernelSubGroupInfo(cl_kernel kernel, cl_device_id device, cl_kernel_sub_group_info name,
                               size_t input_value_size, const void *input, size_t size, void *value,
                               size_t *size_ret) {
    ENTER_SINCE(2, 1);
    return refuse(kernel, device, name, input_value_size, input, size, value, size_ret);
}

cl_int clSetContextDestructorCallback(cl_context context,
                                      void(CL_CALLBACK *notify)(cl_context, void *), void *user) {
    ENTER_SINCE(3, 0);
    return refuse(context, notify, user);
}

/* The entry points of OpenCL 3.0, for the loader, the layers and the fake driver. Each row is
 * KIND(type, name, (parameters), (arguments)), and the compiler checks it against the headers.
 *
 * Define ENTRY_POINT, and any kind that needs other treatment, then include this file, which
 * undefines them again. Define ENTRY_WITH_SHARING to get the calls of GL and EGL sharing too.
 * In each row, ENTRY_SINCE is the version that brought the call: 21 for 2.1, and at least 12.
 *
 *   ENTRY_STATUS   returns a status
 *   ENTRY_NULLARY  the same, and has no parameters
 *   ENTRY_CREATE   returns a new object, and its status through `error`
 *   ENTRY_ENQUEUE  returns a status; has `queue`, `wait_count`, `wait_list` and `event`
 *   ENTRY_MAP      the same, but returns a pointer, and its status through `error`
 *   ENTRY_POINTER  returns a pointer, and no status
 *   ENTRY_VOID     returns nothing */
#ifndef ENTRY_STATUS
#define ENTRY_STATUS ENTRY_POINT
#endif
#ifndef ENTRY_NULLARY
#define ENTRY_NULLARY ENTRY_POINT
#endif
#ifndef ENTRY_CREATE
#define ENTRY_CREATE ENTRY_POINT
#endif
#ifndef ENTRY_ENQUEUE
#define ENTRY_ENQUEUE ENTRY_POINT
#endif
#ifndef ENTRY_MAP
#define ENTRY_MAP ENTRY_POINT
#endif
#ifndef ENTRY_POINTER
#define ENTRY_POINTER ENTRY_POINT
#endif
#ifndef ENTRY_VOID
#define ENTRY_VOID ENTRY_POINT
#endif

#define ENTRY_SINCE 12
ENTRY_STATUS(cl_int, clGetPlatformIDs, (cl_uint num_entries, cl_platform_id *platforms,
    cl_uint *num_platforms), (num_entries, platforms, num_platforms))
ENTRY_STATUS(cl_int, clGetPlatformInfo, (cl_platform_id platform, cl_platform_info name,
    size_t capacity, void *value, size_t *size_ret), (platform, name, capacity, value, size_ret))
ENTRY_STATUS(cl_int, clGetDeviceIDs, (cl_platform_id platform, cl_device_type device_type,
    cl_uint num_entries, cl_device_id *devices, cl_uint *num_devices),
    (platform, device_type, num_entries, devices, num_devices))
ENTRY_STATUS(cl_int, clGetDeviceInfo, (cl_device_id device, cl_device_info name, size_t capacity,
    void *value, size_t *size_ret), (device, name, capacity, value, size_ret))
ENTRY_STATUS(cl_int, clCreateSubDevices, (cl_device_id in_device,
    const cl_device_partition_property *properties, cl_uint num_devices, cl_device_id *out_devices,
    cl_uint *num_devices_ret), (in_device, properties, num_devices, out_devices, num_devices_ret))
ENTRY_STATUS(cl_int, clRetainDevice, (cl_device_id device), (device))
ENTRY_STATUS(cl_int, clReleaseDevice, (cl_device_id device), (device))
ENTRY_CREATE(cl_context, clCreateContext, (const cl_context_properties *properties,
    cl_uint num_devices, const cl_device_id *devices,
    void (*notify)(const char *, const void *, size_t, void *), void *user, cl_int *error),
    (properties, num_devices, devices, notify, user, error))
ENTRY_CREATE(cl_context, clCreateContextFromType, (const cl_context_properties *properties,
    cl_device_type device_type, void (*notify)(const char *, const void *, size_t, void *),
    void *user, cl_int *error), (properties, device_type, notify, user, error))
ENTRY_STATUS(cl_int, clRetainContext, (cl_context context), (context))
ENTRY_STATUS(cl_int, clReleaseContext, (cl_context context), (context))
ENTRY_STATUS(cl_int, clGetContextInfo, (cl_context context, cl_context_info name, size_t capacity,
    void *value, size_t *size_ret), (context, name, capacity, value, size_ret))
ENTRY_STATUS(cl_int, clRetainCommandQueue, (cl_command_queue queue), (queue))
ENTRY_STATUS(cl_int, clReleaseCommandQueue, (cl_command_queue queue), (queue))
ENTRY_STATUS(cl_int, clGetCommandQueueInfo, (cl_command_queue queue, cl_command_queue_info name,
    size_t capacity, void *value, size_t *size_ret), (queue, name, capacity, value, size_ret))
ENTRY_CREATE(cl_mem, clCreateBuffer, (cl_context context, cl_mem_flags flags, size_t size,
    void *host_ptr, cl_int *error), (context, flags, size, host_ptr, error))
ENTRY_CREATE(cl_mem, clCreateSubBuffer, (cl_mem buffer, cl_mem_flags flags,
    cl_buffer_create_type buffer_create_type, const void *buffer_create_info, cl_int *error),
    (buffer, flags, buffer_create_type, buffer_create_info, error))
ENTRY_CREATE(cl_mem, clCreateImage, (cl_context context, cl_mem_flags flags,
    const cl_image_format *format, const cl_image_desc *desc, void *host_ptr, cl_int *error),
    (context, flags, format, desc, host_ptr, error))
ENTRY_STATUS(cl_int, clRetainMemObject, (cl_mem mem), (mem))
ENTRY_STATUS(cl_int, clReleaseMemObject, (cl_mem mem), (mem))
ENTRY_STATUS(cl_int, clGetSupportedImageFormats, (cl_context context, cl_mem_flags flags,
    cl_mem_object_type image_type, cl_uint num_entries, cl_image_format *image_formats,
    cl_uint *num_image_formats),
    (context, flags, image_type, num_entries, image_formats, num_image_formats))
ENTRY_STATUS(cl_int, clGetMemObjectInfo, (cl_mem mem, cl_mem_info name, size_t capacity,
    void *value, size_t *size_ret), (mem, name, capacity, value, size_ret))
ENTRY_STATUS(cl_int, clGetImageInfo, (cl_mem image, cl_image_info name, size_t capacity,
    void *value, size_t *size_ret), (image, name, capacity, value, size_ret))
ENTRY_STATUS(cl_int, clSetMemObjectDestructorCallback, (cl_mem mem, void (*notify)(cl_mem, void *),
    void *user), (mem, notify, user))
ENTRY_STATUS(cl_int, clRetainSampler, (cl_sampler sampler), (sampler))
ENTRY_STATUS(cl_int, clReleaseSampler, (cl_sampler sampler), (sampler))
ENTRY_STATUS(cl_int, clGetSamplerInfo, (cl_sampler sampler, cl_sampler_info name, size_t capacity,
    void *value, size_t *size_ret), (sampler, name, capacity, value, size_ret))
ENTRY_CREATE(cl_program, clCreateProgramWithSource, (cl_context context, cl_uint count,
    const char **strings, const size_t *lengths, cl_int *error),
    (context, count, strings, lengths, error))
ENTRY_CREATE(cl_program, clCreateProgramWithBinary, (cl_context context, cl_uint num_devices,
    const cl_device_id *devices, const size_t *lengths, const unsigned char **binaries,
    cl_int *binary_status, cl_int *error),
    (context, num_devices, devices, lengths, binaries, binary_status, error))
ENTRY_CREATE(cl_program, clCreateProgramWithBuiltInKernels, (cl_context context,
    cl_uint num_devices, const cl_device_id *devices, const char *kernel_names, cl_int *error),
    (context, num_devices, devices, kernel_names, error))
ENTRY_STATUS(cl_int, clRetainProgram, (cl_program program), (program))
ENTRY_STATUS(cl_int, clReleaseProgram, (cl_program program), (program))
ENTRY_STATUS(cl_int, clBuildProgram, (cl_program program, cl_uint num_devices,
    const cl_device_id *devices, const char *options, void (*notify)(cl_program, void *),
    void *user), (program, num_devices, devices, options, notify, user))
ENTRY_STATUS(cl_int, clCompileProgram, (cl_program program, cl_uint num_devices,
    const cl_device_id *devices, const char *options, cl_uint num_input_headers,
    const cl_program *input_headers, const char **header_include_names,
    void (*notify)(cl_program, void *), void *user), (program, num_devices, devices, options,
    num_input_headers, input_headers, header_include_names, notify, user))
ENTRY_CREATE(cl_program, clLinkProgram, (cl_context context, cl_uint num_devices,
    const cl_device_id *devices, const char *options, cl_uint num_input_programs,
    const cl_program *input_programs, void (*notify)(cl_program, void *), void *user,
    cl_int *error), (context, num_devices, devices, options, num_input_programs, input_programs,
    notify, user, error))
ENTRY_STATUS(cl_int, clUnloadPlatformCompiler, (cl_platform_id platform), (platform))
ENTRY_STATUS(cl_int, clGetProgramInfo, (cl_program program, cl_program_info name, size_t capacity,
    void *value, size_t *size_ret), (program, name, capacity, value, size_ret))
ENTRY_STATUS(cl_int, clGetProgramBuildInfo, (cl_program program, cl_device_id device,
    cl_program_build_info name, size_t capacity, void *value, size_t *size_ret),
    (program, device, name, capacity, value, size_ret))
ENTRY_CREATE(cl_kernel, clCreateKernel, (cl_program program, const char *kernel_name,
    cl_int *error), (program, kernel_name, error))
ENTRY_STATUS(cl_int, clCreateKernelsInProgram, (cl_program program, cl_uint num_kernels,
    cl_kernel *kernels, cl_uint *num_kernels_ret), (program, num_kernels, kernels, num_kernels_ret))
ENTRY_STATUS(cl_int, clRetainKernel, (cl_kernel kernel), (kernel))
ENTRY_STATUS(cl_int, clReleaseKernel, (cl_kernel kernel), (kernel))
ENTRY_STATUS(cl_int, clSetKernelArg, (cl_kernel kernel, cl_uint arg_index, size_t arg_size,
    const void *arg_value), (kernel, arg_index, arg_size, arg_value))
ENTRY_STATUS(cl_int, clGetKernelInfo, (cl_kernel kernel, cl_kernel_info name, size_t capacity,
    void *value, size_t *size_ret), (kernel, name, capacity, value, size_ret))
ENTRY_STATUS(cl_int, clGetKernelArgInfo, (cl_kernel kernel, cl_uint arg_index,
    cl_kernel_arg_info name, size_t capacity, void *value, size_t *size_ret),
    (kernel, arg_index, name, capacity, value, size_ret))
ENTRY_STATUS(cl_int, clGetKernelWorkGroupInfo, (cl_kernel kernel, cl_device_id device,
    cl_kernel_work_group_info name, size_t capacity, void *value, size_t *size_ret),
    (kernel, device, name, capacity, value, size_ret))
ENTRY_STATUS(cl_int, clWaitForEvents, (cl_uint num_events, const cl_event *event_list),
    (num_events, event_list))
ENTRY_STATUS(cl_int, clGetEventInfo, (cl_event event, cl_event_info name, size_t capacity,
    void *value, size_t *size_ret), (event, name, capacity, value, size_ret))
ENTRY_CREATE(cl_event, clCreateUserEvent, (cl_context context, cl_int *error), (context, error))
ENTRY_STATUS(cl_int, clRetainEvent, (cl_event event), (event))
ENTRY_STATUS(cl_int, clReleaseEvent, (cl_event event), (event))
ENTRY_STATUS(cl_int, clSetUserEventStatus, (cl_event event, cl_int execution_status),
    (event, execution_status))
ENTRY_STATUS(cl_int, clSetEventCallback, (cl_event event, cl_int command_exec_callback_type,
    void (*notify)(cl_event, cl_int, void *), void *user),
    (event, command_exec_callback_type, notify, user))
ENTRY_STATUS(cl_int, clGetEventProfilingInfo, (cl_event event, cl_profiling_info name,
    size_t capacity, void *value, size_t *size_ret), (event, name, capacity, value, size_ret))
ENTRY_STATUS(cl_int, clFlush, (cl_command_queue queue), (queue))
ENTRY_STATUS(cl_int, clFinish, (cl_command_queue queue), (queue))
ENTRY_ENQUEUE(cl_int, clEnqueueReadBuffer, (cl_command_queue queue, cl_mem buffer, cl_bool blocking,
    size_t offset, size_t size, void *ptr, cl_uint wait_count, const cl_event *wait_list,
    cl_event *event), (queue, buffer, blocking, offset, size, ptr, wait_count, wait_list, event))
ENTRY_ENQUEUE(cl_int, clEnqueueReadBufferRect, (cl_command_queue queue, cl_mem buffer,
    cl_bool blocking, const size_t *buffer_origin, const size_t *host_origin, const size_t *region,
    size_t buffer_row_pitch, size_t buffer_slice_pitch, size_t host_row_pitch,
    size_t host_slice_pitch, void *ptr, cl_uint wait_count, const cl_event *wait_list,
    cl_event *event), (queue, buffer, blocking, buffer_origin, host_origin, region,
    buffer_row_pitch, buffer_slice_pitch, host_row_pitch, host_slice_pitch, ptr, wait_count,
    wait_list, event))
ENTRY_ENQUEUE(cl_int, clEnqueueWriteBuffer, (cl_command_queue queue, cl_mem buffer,
    cl_bool blocking, size_t offset, size_t size, const void *ptr, cl_uint wait_count,
    const cl_event *wait_list, cl_event *event),
    (queue, buffer, blocking, offset, size, ptr, wait_count, wait_list, event))
ENTRY_ENQUEUE(cl_int, clEnqueueWriteBufferRect, (cl_command_queue queue, cl_mem buffer,
    cl_bool blocking, const size_t *buffer_origin, const size_t *host_origin, const size_t *region,
    size_t buffer_row_pitch, size_t buffer_slice_pitch, size_t host_row_pitch,
    size_t host_slice_pitch, const void *ptr, cl_uint wait_count, const cl_event *wait_list,
    cl_event *event), (queue, buffer, blocking, buffer_origin, host_origin, region,
    buffer_row_pitch, buffer_slice_pitch, host_row_pitch, host_slice_pitch, ptr, wait_count,
    wait_list, event))
ENTRY_ENQUEUE(cl_int, clEnqueueFillBuffer, (cl_command_queue queue, cl_mem buffer,
    const void *pattern, size_t pattern_size, size_t offset, size_t size, cl_uint wait_count,
    const cl_event *wait_list, cl_event *event),
    (queue, buffer, pattern, pattern_size, offset, size, wait_count, wait_list, event))
ENTRY_ENQUEUE(cl_int, clEnqueueCopyBuffer, (cl_command_queue queue, cl_mem src, cl_mem dst,
    size_t src_offset, size_t dst_offset, size_t size, cl_uint wait_count,
    const cl_event *wait_list, cl_event *event),
    (queue, src, dst, src_offset, dst_offset, size, wait_count, wait_list, event))
ENTRY_ENQUEUE(cl_int, clEnqueueCopyBufferRect, (cl_command_queue queue, cl_mem src, cl_mem dst,
    const size_t *src_origin, const size_t *dst_origin, const size_t *region, size_t src_row_pitch,
    size_t src_slice_pitch, size_t dst_row_pitch, size_t dst_slice_pitch, cl_uint wait_count,
    const cl_event *wait_list, cl_event *event), (queue, src, dst, src_origin, dst_origin, region,
    src_row_pitch, src_slice_pitch, dst_row_pitch, dst_slice_pitch, wait_count, wait_list, event))
ENTRY_ENQUEUE(cl_int, clEnqueueReadImage, (cl_command_queue queue, cl_mem image, cl_bool blocking,
    const size_t *origin, const size_t *region, size_t row_pitch, size_t slice_pitch, void *ptr,
    cl_uint wait_count, const cl_event *wait_list, cl_event *event), (queue, image, blocking,
    origin, region, row_pitch, slice_pitch, ptr, wait_count, wait_list, event))
ENTRY_ENQUEUE(cl_int, clEnqueueWriteImage, (cl_command_queue queue, cl_mem image, cl_bool blocking,
    const size_t *origin, const size_t *region, size_t row_pitch, size_t slice_pitch,
    const void *ptr, cl_uint wait_count, const cl_event *wait_list, cl_event *event), (queue, image,
    blocking, origin, region, row_pitch, slice_pitch, ptr, wait_count, wait_list, event))
ENTRY_ENQUEUE(cl_int, clEnqueueFillImage, (cl_command_queue queue, cl_mem image,
    const void *fill_color, const size_t *origin, const size_t *region, cl_uint wait_count,
    const cl_event *wait_list, cl_event *event),
    (queue, image, fill_color, origin, region, wait_count, wait_list, event))
ENTRY_ENQUEUE(cl_int, clEnqueueCopyImage, (cl_command_queue queue, cl_mem src, cl_mem dst,
    const size_t *src_origin, const size_t *dst_origin, const size_t *region, cl_uint wait_count,
    const cl_event *wait_list, cl_event *event),
    (queue, src, dst, src_origin, dst_origin, region, wait_count, wait_list, event))
ENTRY_ENQUEUE(cl_int, clEnqueueCopyImageToBuffer, (cl_command_queue queue, cl_mem src, cl_mem dst,
    const size_t *src_origin, const size_t *region, size_t dst_offset, cl_uint wait_count,
    const cl_event *wait_list, cl_event *event),
    (queue, src, dst, src_origin, region, dst_offset, wait_count, wait_list, event))
ENTRY_ENQUEUE(cl_int, clEnqueueCopyBufferToImage, (cl_command_queue queue, cl_mem src, cl_mem dst,
    size_t src_offset, const size_t *dst_origin, const size_t *region, cl_uint wait_count,
    const cl_event *wait_list, cl_event *event),
    (queue, src, dst, src_offset, dst_origin, region, wait_count, wait_list, event))
ENTRY_MAP(void *, clEnqueueMapBuffer, (cl_command_queue queue, cl_mem buffer, cl_bool blocking,
    cl_map_flags flags, size_t offset, size_t size, cl_uint wait_count, const cl_event *wait_list,
    cl_event *event, cl_int *error),
    (queue, buffer, blocking, flags, offset, size, wait_count, wait_list, event, error))
ENTRY_MAP(void *, clEnqueueMapImage, (cl_command_queue queue, cl_mem image, cl_bool blocking,
    cl_map_flags flags, const size_t *origin, const size_t *region, size_t *row_pitch,
    size_t *slice_pitch, cl_uint wait_count, const cl_event *wait_list, cl_event *event,
    cl_int *error), (queue, image, blocking, flags, origin, region, row_pitch, slice_pitch,
    wait_count, wait_list, event, error))
ENTRY_ENQUEUE(cl_int, clEnqueueUnmapMemObject, (cl_command_queue queue, cl_mem mem, void *ptr,
    cl_uint wait_count, const cl_event *wait_list, cl_event *event),
    (queue, mem, ptr, wait_count, wait_list, event))
ENTRY_ENQUEUE(cl_int, clEnqueueMigrateMemObjects, (cl_command_queue queue, cl_uint num_mem_objects,
    const cl_mem *mem_objects, cl_mem_migration_flags flags, cl_uint wait_count,
    const cl_event *wait_list, cl_event *event),
    (queue, num_mem_objects, mem_objects, flags, wait_count, wait_list, event))
ENTRY_ENQUEUE(cl_int, clEnqueueNDRangeKernel, (cl_command_queue queue, cl_kernel kernel,
    cl_uint dimensions, const size_t *offset, const size_t *global, const size_t *local,
    cl_uint wait_count, const cl_event *wait_list, cl_event *event),
    (queue, kernel, dimensions, offset, global, local, wait_count, wait_list, event))
ENTRY_ENQUEUE(cl_int, clEnqueueNativeKernel, (cl_command_queue queue, void (*user_func)(void *),
    void *args, size_t cb_args, cl_uint num_mem_objects, const cl_mem *mem_list,
    const void **args_mem_loc, cl_uint wait_count, const cl_event *wait_list, cl_event *event),
    (queue, user_func, args, cb_args, num_mem_objects, mem_list, args_mem_loc, wait_count,
    wait_list, event))
ENTRY_ENQUEUE(cl_int, clEnqueueMarkerWithWaitList, (cl_command_queue queue, cl_uint wait_count,
    const cl_event *wait_list, cl_event *event), (queue, wait_count, wait_list, event))
ENTRY_ENQUEUE(cl_int, clEnqueueBarrierWithWaitList, (cl_command_queue queue, cl_uint wait_count,
    const cl_event *wait_list, cl_event *event), (queue, wait_count, wait_list, event))
ENTRY_POINTER(void *, clGetExtensionFunctionAddressForPlatform, (cl_platform_id platform,
    const char *func_name), (platform, func_name))
ENTRY_STATUS(cl_int, clSetCommandQueueProperty, (cl_command_queue queue,
    cl_command_queue_properties properties, cl_bool enable,
    cl_command_queue_properties *old_properties), (queue, properties, enable, old_properties))
ENTRY_CREATE(cl_mem, clCreateImage2D, (cl_context context, cl_mem_flags flags,
    const cl_image_format *format, size_t width, size_t height, size_t row_pitch, void *host_ptr,
    cl_int *error), (context, flags, format, width, height, row_pitch, host_ptr, error))
ENTRY_CREATE(cl_mem, clCreateImage3D, (cl_context context, cl_mem_flags flags,
    const cl_image_format *format, size_t width, size_t height, size_t depth, size_t row_pitch,
    size_t slice_pitch, void *host_ptr, cl_int *error),
    (context, flags, format, width, height, depth, row_pitch, slice_pitch, host_ptr, error))
ENTRY_STATUS(cl_int, clEnqueueMarker, (cl_command_queue queue, cl_event *event), (queue, event))
ENTRY_STATUS(cl_int, clEnqueueWaitForEvents, (cl_command_queue queue, cl_uint num_events,
    const cl_event *event_list), (queue, num_events, event_list))
ENTRY_STATUS(cl_int, clEnqueueBarrier, (cl_command_queue queue), (queue))
ENTRY_NULLARY(cl_int, clUnloadCompiler, (void), ())
ENTRY_POINTER(void *, clGetExtensionFunctionAddress, (const char *func_name), (func_name))
ENTRY_CREATE(cl_command_queue, clCreateCommandQueue, (cl_context context, cl_device_id device,
    cl_command_queue_properties properties, cl_int *error), (context, device, properties, error))
ENTRY_CREATE(cl_sampler, clCreateSampler, (cl_context context, cl_bool normalized_coords,
    cl_addressing_mode addressing_mode, cl_filter_mode filter_mode, cl_int *error),
    (context, normalized_coords, addressing_mode, filter_mode, error))
ENTRY_ENQUEUE(cl_int, clEnqueueTask, (cl_command_queue queue, cl_kernel kernel, cl_uint wait_count,
    const cl_event *wait_list, cl_event *event), (queue, kernel, wait_count, wait_list, event))
#ifdef ENTRY_WITH_SHARING
ENTRY_CREATE(cl_mem, clCreateFromGLBuffer, (cl_context context, cl_mem_flags flags,
    cl_GLuint buffer, cl_int *error), (context, flags, buffer, error))
ENTRY_CREATE(cl_mem, clCreateFromGLTexture, (cl_context context, cl_mem_flags flags,
    cl_GLenum target, cl_GLint level, cl_GLuint texture, cl_int *error), (context, flags, target,
    level, texture, error))
ENTRY_CREATE(cl_mem, clCreateFromGLTexture2D, (cl_context context, cl_mem_flags flags,
    cl_GLenum target, cl_GLint level, cl_GLuint texture, cl_int *error), (context, flags, target,
    level, texture, error))
ENTRY_CREATE(cl_mem, clCreateFromGLTexture3D, (cl_context context, cl_mem_flags flags,
    cl_GLenum target, cl_GLint level, cl_GLuint texture, cl_int *error), (context, flags, target,
    level, texture, error))
ENTRY_CREATE(cl_mem, clCreateFromGLRenderbuffer, (cl_context context, cl_mem_flags flags,
    cl_GLuint buffer, cl_int *error), (context, flags, buffer, error))
ENTRY_STATUS(cl_int, clGetGLObjectInfo, (cl_mem mem, cl_gl_object_type *gl_type,
    cl_GLuint *gl_name), (mem, gl_type, gl_name))
ENTRY_STATUS(cl_int, clGetGLTextureInfo, (cl_mem mem, cl_gl_texture_info name, size_t capacity,
    void *value, size_t *size_ret), (mem, name, capacity, value, size_ret))
ENTRY_STATUS(cl_int, clGetGLContextInfoKHR, (const cl_context_properties *properties,
    cl_gl_context_info name, size_t capacity, void *value, size_t *size_ret), (properties, name,
    capacity, value, size_ret))
ENTRY_ENQUEUE(cl_int, clEnqueueAcquireGLObjects, (cl_command_queue queue, cl_uint num_objects,
    const cl_mem *objects, cl_uint wait_count, const cl_event *wait_list, cl_event *event), (queue,
    num_objects, objects, wait_count, wait_list, event))
ENTRY_ENQUEUE(cl_int, clEnqueueReleaseGLObjects, (cl_command_queue queue, cl_uint num_objects,
    const cl_mem *objects, cl_uint wait_count, const cl_event *wait_list, cl_event *event), (queue,
    num_objects, objects, wait_count, wait_list, event))
ENTRY_ENQUEUE(cl_int, clEnqueueAcquireEGLObjectsKHR, (cl_command_queue queue, cl_uint num_objects,
    const cl_mem *objects, cl_uint wait_count, const cl_event *wait_list, cl_event *event), (queue,
    num_objects, objects, wait_count, wait_list, event))
ENTRY_ENQUEUE(cl_int, clEnqueueReleaseEGLObjectsKHR, (cl_command_queue queue, cl_uint num_objects,
    const cl_mem *objects, cl_uint wait_count, const cl_event *wait_list, cl_event *event), (queue,
    num_objects, objects, wait_count, wait_list, event))
ENTRY_CREATE(cl_mem, clCreateFromEGLImageKHR, (cl_context context, CLeglDisplayKHR display,
    CLeglImageKHR image, cl_mem_flags flags, const cl_egl_image_properties_khr *properties,
    cl_int *error), (context, display, image, flags, properties, error))
ENTRY_CREATE(cl_event, clCreateEventFromEGLSyncKHR, (cl_context context, CLeglSyncKHR sync,
    CLeglDisplayKHR display, cl_int *error), (context, sync, display, error))
#endif
#undef ENTRY_SINCE

#define ENTRY_SINCE 20
ENTRY_CREATE(cl_command_queue, clCreateCommandQueueWithProperties, (cl_context context,
    cl_device_id device, const cl_queue_properties *properties, cl_int *error),
    (context, device, properties, error))
ENTRY_CREATE(cl_mem, clCreatePipe, (cl_context context, cl_mem_flags flags,
    cl_uint pipe_packet_size, cl_uint pipe_max_packets, const cl_pipe_properties *properties,
    cl_int *error), (context, flags, pipe_packet_size, pipe_max_packets, properties, error))
ENTRY_STATUS(cl_int, clGetPipeInfo, (cl_mem pipe, cl_pipe_info name, size_t capacity, void *value,
    size_t *size_ret), (pipe, name, capacity, value, size_ret))
ENTRY_POINTER(void *, clSVMAlloc, (cl_context context, cl_svm_mem_flags flags, size_t size,
    cl_uint alignment), (context, flags, size, alignment))
ENTRY_VOID(void, clSVMFree, (cl_context context, void *svm_pointer), (context, svm_pointer))
ENTRY_CREATE(cl_sampler, clCreateSamplerWithProperties, (cl_context context,
    const cl_sampler_properties *sampler_properties, cl_int *error),
    (context, sampler_properties, error))
ENTRY_STATUS(cl_int, clSetKernelArgSVMPointer, (cl_kernel kernel, cl_uint arg_index,
    const void *arg_value), (kernel, arg_index, arg_value))
ENTRY_STATUS(cl_int, clSetKernelExecInfo, (cl_kernel kernel, cl_kernel_exec_info name,
    size_t capacity, const void *value), (kernel, name, capacity, value))
ENTRY_ENQUEUE(cl_int, clEnqueueSVMFree, (cl_command_queue queue, cl_uint num_svm_pointers,
    void **svm_pointers, void (*pfn_free_func)(cl_command_queue, cl_uint, void **, void *),
    void *user, cl_uint wait_count, const cl_event *wait_list, cl_event *event),
    (queue, num_svm_pointers, svm_pointers, pfn_free_func, user, wait_count, wait_list, event))
ENTRY_ENQUEUE(cl_int, clEnqueueSVMMemcpy, (cl_command_queue queue, cl_bool blocking, void *dst,
    const void *src, size_t size, cl_uint wait_count, const cl_event *wait_list, cl_event *event),
    (queue, blocking, dst, src, size, wait_count, wait_list, event))
ENTRY_ENQUEUE(cl_int, clEnqueueSVMMemFill, (cl_command_queue queue, void *ptr, const void *pattern,
    size_t pattern_size, size_t size, cl_uint wait_count, const cl_event *wait_list,
    cl_event *event), (queue, ptr, pattern, pattern_size, size, wait_count, wait_list, event))
ENTRY_ENQUEUE(cl_int, clEnqueueSVMMap, (cl_command_queue queue, cl_bool blocking,
    cl_map_flags flags, void *ptr, size_t size, cl_uint wait_count, const cl_event *wait_list,
    cl_event *event), (queue, blocking, flags, ptr, size, wait_count, wait_list, event))
ENTRY_ENQUEUE(cl_int, clEnqueueSVMUnmap, (cl_command_queue queue, void *ptr, cl_uint wait_count,
    const cl_event *wait_list, cl_event *event), (queue, ptr, wait_count, wait_list, event))
#undef ENTRY_SINCE

#define ENTRY_SINCE 21
ENTRY_STATUS(cl_int, clSetDefaultDeviceCommandQueue, (cl_context context, cl_device_id device,
    cl_command_queue queue), (context, device, queue))
ENTRY_STATUS(cl_int, clGetDeviceAndHostTimer, (cl_device_id device, cl_ulong *device_timestamp,
    cl_ulong *host_timestamp), (device, device_timestamp, host_timestamp))
ENTRY_STATUS(cl_int, clGetHostTimer, (cl_device_id device, cl_ulong *host_timestamp),
    (device, host_timestamp))
ENTRY_CREATE(cl_program, clCreateProgramWithIL, (cl_context context, const void *il, size_t length,
    cl_int *error), (context, il, length, error))
ENTRY_CREATE(cl_kernel, clCloneKernel, (cl_kernel source_kernel, cl_int *error),
    (source_kernel, error))
ENTRY_STATUS(cl_int, clGetKernelSubGroupInfo, (cl_kernel kernel, cl_device_id device,
    cl_kernel_sub_group_info name, size_t input_value_size, const void *input_value,
    size_t capacity, void *value, size_t *size_ret),
    (kernel, device, name, input_value_size, input_value, capacity, value, size_ret))
ENTRY_ENQUEUE(cl_int, clEnqueueSVMMigrateMem, (cl_command_queue queue, cl_uint num_svm_pointers,
    const void **svm_pointers, const size_t *sizes, cl_mem_migration_flags flags,
    cl_uint wait_count, const cl_event *wait_list, cl_event *event),
    (queue, num_svm_pointers, svm_pointers, sizes, flags, wait_count, wait_list, event))
#undef ENTRY_SINCE

#define ENTRY_SINCE 22
ENTRY_STATUS(cl_int, clSetProgramReleaseCallback, (cl_program program,
    void (*notify)(cl_program, void *), void *user), (program, notify, user))
ENTRY_STATUS(cl_int, clSetProgramSpecializationConstant, (cl_program program, cl_uint spec_id,
    size_t spec_size, const void *spec_value), (program, spec_id, spec_size, spec_value))
#undef ENTRY_SINCE

#define ENTRY_SINCE 30
ENTRY_STATUS(cl_int, clSetContextDestructorCallback, (cl_context context,
    void (*notify)(cl_context, void *), void *user), (context, notify, user))
ENTRY_CREATE(cl_mem, clCreateBufferWithProperties, (cl_context context,
    const cl_mem_properties *properties, cl_mem_flags flags, size_t size, void *host_ptr,
    cl_int *error), (context, properties, flags, size, host_ptr, error))
ENTRY_CREATE(cl_mem, clCreateImageWithProperties, (cl_context context,
    const cl_mem_properties *properties, cl_mem_flags flags, const cl_image_format *format,
    const cl_image_desc *desc, void *host_ptr, cl_int *error),
    (context, properties, flags, format, desc, host_ptr, error))
#undef ENTRY_SINCE

#undef ENTRY_STATUS
#undef ENTRY_NULLARY
#undef ENTRY_CREATE
#undef ENTRY_ENQUEUE
#undef ENTRY_MAP
#undef ENTRY_POINTER
#undef ENTRY_VOID
#undef ENTRY_POINT
#undef ENTRY_WITH_SHARING

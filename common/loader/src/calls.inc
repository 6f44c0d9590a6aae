/* The OpenCL API, a row a call. The compiler checks each row against the headers.
 *   STATUS(version, name, parameters...)           returns a cl_int
 *   OBJECT(version, name, result, parameters...)   returns a result, and ends in `cl_int *errcode_ret`
 *   SPECIAL(name)                                  is written out in calls.c */

SPECIAL(clGetPlatformIDs)
SPECIAL(clGetExtensionFunctionAddress)
SPECIAL(clGetExtensionFunctionAddressForPlatform)
SPECIAL(clUnloadCompiler)
SPECIAL(clSVMAlloc)
SPECIAL(clSVMFree)

/* OpenCL 1.2 and before, with GL and EGL sharing */
STATUS(12, clGetPlatformInfo, cl_platform_id, cl_platform_info, size_t, void *, size_t *)
STATUS(12, clGetDeviceIDs, cl_platform_id, cl_device_type, cl_uint, cl_device_id *, cl_uint *)
STATUS(12, clGetDeviceInfo, cl_device_id, cl_device_info, size_t, void *, size_t *)
STATUS(12, clCreateSubDevices, cl_device_id, const cl_device_partition_property *, cl_uint,
       cl_device_id *, cl_uint *)
STATUS(12, clRetainDevice, cl_device_id)
STATUS(12, clReleaseDevice, cl_device_id)
OBJECT(12, clCreateContext, cl_context, const cl_context_properties *, cl_uint,
       const cl_device_id *, context_error_fn, void *)
OBJECT(12, clCreateContextFromType, cl_context, const cl_context_properties *, cl_device_type,
       context_error_fn, void *)
STATUS(12, clRetainContext, cl_context)
STATUS(12, clReleaseContext, cl_context)
STATUS(12, clGetContextInfo, cl_context, cl_context_info, size_t, void *, size_t *)
STATUS(12, clRetainCommandQueue, cl_command_queue)
STATUS(12, clReleaseCommandQueue, cl_command_queue)
STATUS(12, clGetCommandQueueInfo, cl_command_queue, cl_command_queue_info, size_t, void *, size_t *)
OBJECT(12, clCreateBuffer, cl_mem, cl_context, cl_mem_flags, size_t, void *)
OBJECT(12, clCreateSubBuffer, cl_mem, cl_mem, cl_mem_flags, cl_buffer_create_type, const void *)
OBJECT(12, clCreateImage, cl_mem, cl_context, cl_mem_flags, const cl_image_format *,
       const cl_image_desc *, void *)
STATUS(12, clRetainMemObject, cl_mem)
STATUS(12, clReleaseMemObject, cl_mem)
STATUS(12, clGetSupportedImageFormats, cl_context, cl_mem_flags, cl_mem_object_type, cl_uint,
       cl_image_format *, cl_uint *)
STATUS(12, clGetMemObjectInfo, cl_mem, cl_mem_info, size_t, void *, size_t *)
STATUS(12, clGetImageInfo, cl_mem, cl_image_info, size_t, void *, size_t *)
STATUS(12, clSetMemObjectDestructorCallback, cl_mem, memory_fn, void *)
STATUS(12, clRetainSampler, cl_sampler)
STATUS(12, clReleaseSampler, cl_sampler)
STATUS(12, clGetSamplerInfo, cl_sampler, cl_sampler_info, size_t, void *, size_t *)
OBJECT(12, clCreateProgramWithSource, cl_program, cl_context, cl_uint, const char **,
       const size_t *)
OBJECT(12, clCreateProgramWithBinary, cl_program, cl_context, cl_uint, const cl_device_id *,
       const size_t *, const unsigned char **, cl_int *)
OBJECT(12, clCreateProgramWithBuiltInKernels, cl_program, cl_context, cl_uint, const cl_device_id *,
       const char *)
STATUS(12, clRetainProgram, cl_program)
STATUS(12, clReleaseProgram, cl_program)
STATUS(12, clBuildProgram, cl_program, cl_uint, const cl_device_id *, const char *, program_fn,
       void *)
STATUS(12, clCompileProgram, cl_program, cl_uint, const cl_device_id *, const char *, cl_uint,
       const cl_program *, const char **, program_fn, void *)
OBJECT(12, clLinkProgram, cl_program, cl_context, cl_uint, const cl_device_id *, const char *,
       cl_uint, const cl_program *, program_fn, void *)
STATUS(12, clUnloadPlatformCompiler, cl_platform_id)
STATUS(12, clGetProgramInfo, cl_program, cl_program_info, size_t, void *, size_t *)
STATUS(12, clGetProgramBuildInfo, cl_program, cl_device_id, cl_program_build_info, size_t, void *,
       size_t *)
OBJECT(12, clCreateKernel, cl_kernel, cl_program, const char *)
STATUS(12, clCreateKernelsInProgram, cl_program, cl_uint, cl_kernel *, cl_uint *)
STATUS(12, clRetainKernel, cl_kernel)
STATUS(12, clReleaseKernel, cl_kernel)
STATUS(12, clSetKernelArg, cl_kernel, cl_uint, size_t, const void *)
STATUS(12, clGetKernelInfo, cl_kernel, cl_kernel_info, size_t, void *, size_t *)
STATUS(12, clGetKernelArgInfo, cl_kernel, cl_uint, cl_kernel_arg_info, size_t, void *, size_t *)
STATUS(12, clGetKernelWorkGroupInfo, cl_kernel, cl_device_id, cl_kernel_work_group_info, size_t,
       void *, size_t *)
STATUS(12, clWaitForEvents, cl_uint, const cl_event *)
STATUS(12, clGetEventInfo, cl_event, cl_event_info, size_t, void *, size_t *)
OBJECT(12, clCreateUserEvent, cl_event, cl_context)
STATUS(12, clRetainEvent, cl_event)
STATUS(12, clReleaseEvent, cl_event)
STATUS(12, clSetUserEventStatus, cl_event, cl_int)
STATUS(12, clSetEventCallback, cl_event, cl_int, event_fn, void *)
STATUS(12, clGetEventProfilingInfo, cl_event, cl_profiling_info, size_t, void *, size_t *)
STATUS(12, clFlush, cl_command_queue)
STATUS(12, clFinish, cl_command_queue)
STATUS(12, clEnqueueReadBuffer, cl_command_queue, cl_mem, cl_bool, size_t, size_t, void *, cl_uint,
       const cl_event *, cl_event *)
STATUS(12, clEnqueueReadBufferRect, cl_command_queue, cl_mem, cl_bool, const size_t *,
       const size_t *, const size_t *, size_t, size_t, size_t, size_t, void *, cl_uint,
       const cl_event *, cl_event *)
STATUS(12, clEnqueueWriteBuffer, cl_command_queue, cl_mem, cl_bool, size_t, size_t, const void *,
       cl_uint, const cl_event *, cl_event *)
STATUS(12, clEnqueueWriteBufferRect, cl_command_queue, cl_mem, cl_bool, const size_t *,
       const size_t *, const size_t *, size_t, size_t, size_t, size_t, const void *, cl_uint,
       const cl_event *, cl_event *)
STATUS(12, clEnqueueFillBuffer, cl_command_queue, cl_mem, const void *, size_t, size_t, size_t,
       cl_uint, const cl_event *, cl_event *)
STATUS(12, clEnqueueCopyBuffer, cl_command_queue, cl_mem, cl_mem, size_t, size_t, size_t, cl_uint,
       const cl_event *, cl_event *)
STATUS(12, clEnqueueCopyBufferRect, cl_command_queue, cl_mem, cl_mem, const size_t *,
       const size_t *, const size_t *, size_t, size_t, size_t, size_t, cl_uint, const cl_event *,
       cl_event *)
STATUS(12, clEnqueueReadImage, cl_command_queue, cl_mem, cl_bool, const size_t *, const size_t *,
       size_t, size_t, void *, cl_uint, const cl_event *, cl_event *)
STATUS(12, clEnqueueWriteImage, cl_command_queue, cl_mem, cl_bool, const size_t *, const size_t *,
       size_t, size_t, const void *, cl_uint, const cl_event *, cl_event *)
STATUS(12, clEnqueueFillImage, cl_command_queue, cl_mem, const void *, const size_t *,
       const size_t *, cl_uint, const cl_event *, cl_event *)
STATUS(12, clEnqueueCopyImage, cl_command_queue, cl_mem, cl_mem, const size_t *, const size_t *,
       const size_t *, cl_uint, const cl_event *, cl_event *)
STATUS(12, clEnqueueCopyImageToBuffer, cl_command_queue, cl_mem, cl_mem, const size_t *,
       const size_t *, size_t, cl_uint, const cl_event *, cl_event *)
STATUS(12, clEnqueueCopyBufferToImage, cl_command_queue, cl_mem, cl_mem, size_t, const size_t *,
       const size_t *, cl_uint, const cl_event *, cl_event *)
OBJECT(12, clEnqueueMapBuffer, void *, cl_command_queue, cl_mem, cl_bool, cl_map_flags, size_t,
       size_t, cl_uint, const cl_event *, cl_event *)
OBJECT(12, clEnqueueMapImage, void *, cl_command_queue, cl_mem, cl_bool, cl_map_flags,
       const size_t *, const size_t *, size_t *, size_t *, cl_uint, const cl_event *, cl_event *)
STATUS(12, clEnqueueUnmapMemObject, cl_command_queue, cl_mem, void *, cl_uint, const cl_event *,
       cl_event *)
STATUS(12, clEnqueueMigrateMemObjects, cl_command_queue, cl_uint, const cl_mem *,
       cl_mem_migration_flags, cl_uint, const cl_event *, cl_event *)
STATUS(12, clEnqueueNDRangeKernel, cl_command_queue, cl_kernel, cl_uint, const size_t *,
       const size_t *, const size_t *, cl_uint, const cl_event *, cl_event *)
STATUS(12, clEnqueueNativeKernel, cl_command_queue, native_fn, void *, size_t, cl_uint,
       const cl_mem *, const void **, cl_uint, const cl_event *, cl_event *)
STATUS(12, clEnqueueMarkerWithWaitList, cl_command_queue, cl_uint, const cl_event *, cl_event *)
STATUS(12, clEnqueueBarrierWithWaitList, cl_command_queue, cl_uint, const cl_event *, cl_event *)
STATUS(12, clSetCommandQueueProperty, cl_command_queue, cl_command_queue_properties, cl_bool,
       cl_command_queue_properties *)
OBJECT(12, clCreateImage2D, cl_mem, cl_context, cl_mem_flags, const cl_image_format *, size_t,
       size_t, size_t, void *)
OBJECT(12, clCreateImage3D, cl_mem, cl_context, cl_mem_flags, const cl_image_format *, size_t,
       size_t, size_t, size_t, size_t, void *)
STATUS(12, clEnqueueMarker, cl_command_queue, cl_event *)
STATUS(12, clEnqueueWaitForEvents, cl_command_queue, cl_uint, const cl_event *)
STATUS(12, clEnqueueBarrier, cl_command_queue)
OBJECT(12, clCreateCommandQueue, cl_command_queue, cl_context, cl_device_id,
       cl_command_queue_properties)
OBJECT(12, clCreateSampler, cl_sampler, cl_context, cl_bool, cl_addressing_mode, cl_filter_mode)
STATUS(12, clEnqueueTask, cl_command_queue, cl_kernel, cl_uint, const cl_event *, cl_event *)
OBJECT(12, clCreateFromGLBuffer, cl_mem, cl_context, cl_mem_flags, cl_GLuint)
OBJECT(12, clCreateFromGLTexture, cl_mem, cl_context, cl_mem_flags, cl_GLenum, cl_GLint, cl_GLuint)
OBJECT(12, clCreateFromGLRenderbuffer, cl_mem, cl_context, cl_mem_flags, cl_GLuint)
STATUS(12, clGetGLObjectInfo, cl_mem, cl_gl_object_type *, cl_GLuint *)
STATUS(12, clGetGLTextureInfo, cl_mem, cl_gl_texture_info, size_t, void *, size_t *)
STATUS(12, clEnqueueAcquireGLObjects, cl_command_queue, cl_uint, const cl_mem *, cl_uint,
       const cl_event *, cl_event *)
STATUS(12, clEnqueueReleaseGLObjects, cl_command_queue, cl_uint, const cl_mem *, cl_uint,
       const cl_event *, cl_event *)
OBJECT(12, clCreateFromGLTexture2D, cl_mem, cl_context, cl_mem_flags, cl_GLenum, cl_GLint,
       cl_GLuint)
OBJECT(12, clCreateFromGLTexture3D, cl_mem, cl_context, cl_mem_flags, cl_GLenum, cl_GLint,
       cl_GLuint)
STATUS(12, clGetGLContextInfoKHR, const cl_context_properties *, cl_gl_context_info, size_t, void *,
       size_t *)
OBJECT(12, clCreateFromEGLImageKHR, cl_mem, cl_context, CLeglDisplayKHR, CLeglImageKHR,
       cl_mem_flags, const cl_egl_image_properties_khr *)
STATUS(12, clEnqueueAcquireEGLObjectsKHR, cl_command_queue, cl_uint, const cl_mem *, cl_uint,
       const cl_event *, cl_event *)
STATUS(12, clEnqueueReleaseEGLObjectsKHR, cl_command_queue, cl_uint, const cl_mem *, cl_uint,
       const cl_event *, cl_event *)
OBJECT(12, clCreateEventFromEGLSyncKHR, cl_event, cl_context, CLeglSyncKHR, CLeglDisplayKHR)

/* OpenCL 2.0 */
OBJECT(20, clCreateCommandQueueWithProperties, cl_command_queue, cl_context, cl_device_id,
       const cl_queue_properties *)
OBJECT(20, clCreatePipe, cl_mem, cl_context, cl_mem_flags, cl_uint, cl_uint,
       const cl_pipe_properties *)
STATUS(20, clGetPipeInfo, cl_mem, cl_pipe_info, size_t, void *, size_t *)
OBJECT(20, clCreateSamplerWithProperties, cl_sampler, cl_context, const cl_sampler_properties *)
STATUS(20, clSetKernelArgSVMPointer, cl_kernel, cl_uint, const void *)
STATUS(20, clSetKernelExecInfo, cl_kernel, cl_kernel_exec_info, size_t, const void *)
STATUS(20, clEnqueueSVMFree, cl_command_queue, cl_uint, void **, svm_free_fn, void *, cl_uint,
       const cl_event *, cl_event *)
STATUS(20, clEnqueueSVMMemcpy, cl_command_queue, cl_bool, void *, const void *, size_t, cl_uint,
       const cl_event *, cl_event *)
STATUS(20, clEnqueueSVMMemFill, cl_command_queue, void *, const void *, size_t, size_t, cl_uint,
       const cl_event *, cl_event *)
STATUS(20, clEnqueueSVMMap, cl_command_queue, cl_bool, cl_map_flags, void *, size_t, cl_uint,
       const cl_event *, cl_event *)
STATUS(20, clEnqueueSVMUnmap, cl_command_queue, void *, cl_uint, const cl_event *, cl_event *)

/* OpenCL 2.1 */
STATUS(21, clSetDefaultDeviceCommandQueue, cl_context, cl_device_id, cl_command_queue)
STATUS(21, clGetDeviceAndHostTimer, cl_device_id, cl_ulong *, cl_ulong *)
STATUS(21, clGetHostTimer, cl_device_id, cl_ulong *)
OBJECT(21, clCreateProgramWithIL, cl_program, cl_context, const void *, size_t)
OBJECT(21, clCloneKernel, cl_kernel, cl_kernel)
STATUS(21, clGetKernelSubGroupInfo, cl_kernel, cl_device_id, cl_kernel_sub_group_info, size_t,
       const void *, size_t, void *, size_t *)
STATUS(21, clEnqueueSVMMigrateMem, cl_command_queue, cl_uint, const void **, const size_t *,
       cl_mem_migration_flags, cl_uint, const cl_event *, cl_event *)

/* OpenCL 2.2 */
STATUS(22, clSetProgramReleaseCallback, cl_program, program_fn, void *)
STATUS(22, clSetProgramSpecializationConstant, cl_program, cl_uint, size_t, const void *)

/* OpenCL 3.0 */
STATUS(30, clSetContextDestructorCallback, cl_context, context_fn, void *)
OBJECT(30, clCreateBufferWithProperties, cl_mem, cl_context, const cl_mem_properties *,
       cl_mem_flags, size_t, void *)
OBJECT(30, clCreateImageWithProperties, cl_mem, cl_context, const cl_mem_properties *, cl_mem_flags,
       const cl_image_format *, const cl_image_desc *, void *)

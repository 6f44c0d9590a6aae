/* The extension calls that have no place in a driver's dispatch table, so that a program must look
 * them up. Each row is EXTENSION(kind, type, name, (parameters), (arguments)), with the kinds and
 * parameter names of entry_points.inc. The types are spelled out, because older OpenCL headers lack
 * many of them. Define EXTENSION and include this file, which undefines it again. */
EXTENSION(CREATE, cl_mem, clImportMemoryARM, (cl_context context, cl_mem_flags flags,
    const intptr_t *properties, void *memory, size_t size, cl_int *error),
    (context, flags, properties, memory, size, error))
EXTENSION(ENQUEUE, cl_int, clEnqueueAcquireExternalMemObjectsKHR, (cl_command_queue queue,
    cl_uint count, const cl_mem *objects, cl_uint wait_count, const cl_event *wait_list,
    cl_event *event), (queue, count, objects, wait_count, wait_list, event))
EXTENSION(ENQUEUE, cl_int, clEnqueueReleaseExternalMemObjectsKHR, (cl_command_queue queue,
    cl_uint count, const cl_mem *objects, cl_uint wait_count, const cl_event *wait_list,
    cl_event *event), (queue, count, objects, wait_count, wait_list, event))
EXTENSION(STATUS, cl_int, clGetImageRequirementsInfoEXT, (cl_context context,
    const cl_ulong *properties, cl_mem_flags flags, const cl_image_format *format,
    const cl_image_desc *desc, cl_uint name, size_t capacity, void *value, size_t *size_ret),
    (context, properties, flags, format, desc, name, capacity, value, size_ret))

EXTENSION(CREATE, cl_command_queue, clCreateCommandQueueWithPropertiesKHR, (cl_context context,
    cl_device_id device, const cl_queue_properties *properties, cl_int *error),
    (context, device, properties, error))
EXTENSION(CREATE, cl_program, clCreateProgramWithILKHR, (cl_context context, const void *il,
    size_t length, cl_int *error), (context, il, length, error))
EXTENSION(STATUS, cl_int, clTerminateContextKHR, (cl_context context), (context))
EXTENSION(STATUS, cl_int, clGetKernelSuggestedLocalWorkSizeKHR, (cl_command_queue queue,
    cl_kernel kernel, cl_uint dimensions, const size_t *offset, const size_t *global,
    size_t *local), (queue, kernel, dimensions, offset, global, local))

/* cl_arm_shared_virtual_memory */
EXTENSION(POINTER, void *, clSVMAllocARM, (cl_context context, cl_svm_mem_flags flags, size_t size,
    cl_uint alignment), (context, flags, size, alignment))
EXTENSION(VOID, void, clSVMFreeARM, (cl_context context, void *svm_pointer), (context, svm_pointer))
EXTENSION(ENQUEUE, cl_int, clEnqueueSVMMemcpyARM, (cl_command_queue queue, cl_bool blocking,
    void *dst, const void *src, size_t size, cl_uint wait_count, const cl_event *wait_list,
    cl_event *event), (queue, blocking, dst, src, size, wait_count, wait_list, event))
EXTENSION(ENQUEUE, cl_int, clEnqueueSVMMemFillARM, (cl_command_queue queue, void *ptr,
    const void *pattern, size_t pattern_size, size_t size, cl_uint wait_count,
    const cl_event *wait_list, cl_event *event),
    (queue, ptr, pattern, pattern_size, size, wait_count, wait_list, event))
EXTENSION(ENQUEUE, cl_int, clEnqueueSVMMapARM, (cl_command_queue queue, cl_bool blocking,
    cl_map_flags flags, void *ptr, size_t size, cl_uint wait_count, const cl_event *wait_list,
    cl_event *event), (queue, blocking, flags, ptr, size, wait_count, wait_list, event))
EXTENSION(ENQUEUE, cl_int, clEnqueueSVMUnmapARM, (cl_command_queue queue, void *ptr,
    cl_uint wait_count, const cl_event *wait_list, cl_event *event),
    (queue, ptr, wait_count, wait_list, event))
EXTENSION(STATUS, cl_int, clSetKernelArgSVMPointerARM, (cl_kernel kernel, cl_uint index,
    const void *pointer), (kernel, index, pointer))
EXTENSION(STATUS, cl_int, clSetKernelExecInfoARM, (cl_kernel kernel, cl_uint name, size_t size,
    const void *value), (kernel, name, size, value))

/* cl_khr_command_buffer, but for the calls whose parameters differ between its revisions */
EXTENSION(CREATE, layer_command_buffer, clCreateCommandBufferKHR, (cl_uint count,
    const cl_command_queue *queues, const cl_ulong *properties, cl_int *error),
    (count, queues, properties, error))
EXTENSION(STATUS, cl_int, clCommandNDRangeKernelKHR, (layer_command_buffer commands,
    cl_command_queue queue, const cl_ulong *properties, cl_kernel kernel, cl_uint dimensions,
    const size_t *offset, const size_t *global, const size_t *local, cl_uint wait_count,
    const cl_uint *wait_list, cl_uint *point, void *handle), (commands, queue, properties, kernel,
    dimensions, offset, global, local, wait_count, wait_list, point, handle))
EXTENSION(STATUS, cl_int, clFinalizeCommandBufferKHR, (layer_command_buffer commands), (commands))
EXTENSION(STATUS, cl_int, clRetainCommandBufferKHR, (layer_command_buffer commands), (commands))
EXTENSION(STATUS, cl_int, clReleaseCommandBufferKHR, (layer_command_buffer commands), (commands))
EXTENSION(STATUS, cl_int, clEnqueueCommandBufferKHR, (cl_uint count, cl_command_queue *queues,
    layer_command_buffer commands, cl_uint wait_count, const cl_event *wait_list, cl_event *event),
    (count, queues, commands, wait_count, wait_list, event))
#undef EXTENSION

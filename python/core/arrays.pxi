# How NumPy's arrays get to the device and back.


cdef void free_pages(cl_mem buffer, void *pages) noexcept nogil:
    free(pages)


cdef class Pages(Owner):
    """Host memory that the device has mapped too. Its address never changes, as that of
    clEnqueueMapBuffer may, so no view of it can ever dangle."""
    cdef cl_mem buffer
    cdef void *host
    cdef size_t size

    def __cinit__(self, runtime, size):
        cdef mcl_import_desc desc
        memset(&desc, 0, sizeof(desc))
        desc.size = self.size = size
        desc.allow_fallback = True
        if posix_memalign(&self.host, mmap.PAGESIZE, size + -size % mmap.PAGESIZE):
            raise MemoryError(f"cannot allocate {size} bytes")
        cdef int status = mcl_import_host(self.rt, self.host, &desc, &self.buffer)
        status = status or mcl_error_check(
            clSetMemObjectDestructorCallback(self.buffer, free_pages, self.host),
            "clSetMemObjectDestructorCallback")
        if status:
            free(self.host)
            check(status)

    @property
    def __array_interface__(self):
        return {"version": 3, "shape": (self.size,), "typestr": "|u1",
                "data": (<size_t>self.host, False)}


cdef class Buffer(Owner):
    """A result that stays on the device."""
    cdef cl_mem buffer

    def __cinit__(self, runtime, nbytes, *arguments):
        self.buffer = self.new_buffer(nbytes)

    def read(self, shape, dtype):
        cdef Call call = Call(self.runtime, 1)
        array = empty(shape, dtype)
        call.add(array, True, self.buffer)
        with nogil:
            status = call.leave(call.enter())
        check(status)
        return array


cdef struct transfer:
    cl_mem buffer
    void *host  # NULL for Pages
    size_t size
    bint output


cdef class Call(Owner):
    """The operands of one call. The copies in, the work, the copies out and the wait are one step,
    `call.leave(call.enter() or ENQUEUE)`, which no exception can cut short."""
    cdef transfer *transfers
    cdef size_t count
    cdef list arrays  # keeps their memory alive
    cdef mcl_net_plan *plan

    def __cinit__(self, runtime, size_t operands):
        self.transfers = <transfer *>self.allocate(operands, sizeof(transfer))
        self.arrays = []

    cdef cl_mem add(self, array, bint output, cl_mem buffer) except NULL:
        """Takes a C-contiguous array. Without a `buffer` to copy through, it makes one."""
        cdef const char *host
        cdef Py_ssize_t size
        PyArg_Parse(array, "y#", &host, &size)  # the stable ABI has Py_buffer only from 3.11
        cdef transfer t = transfer(buffer, <void *>host, size, output)
        base = array.base
        while isinstance(base, ndarray):
            base = base.base
        cdef Pages pages = base if isinstance(base, Pages) else None
        if (pages is not None and pages.runtime is self.runtime and pages.size == t.size
                and not (output and any([np.may_share_memory(array, a) for a in self.arrays]))):
            t.buffer, t.host = pages.buffer, NULL
        t.buffer = t.buffer or self.new_buffer(t.size)
        self.arrays.append(array)
        self.transfers[self.count] = t
        self.count += t.size > 0
        return t.buffer

    cdef cl_mem input(self, array, dtype, cl_mem buffer) except NULL:
        """Any array takes one copy at most. Inputs come before outputs."""
        cdef mcl_mapping mapping
        if array.dtype == dtype and array.flags.c_contiguous:
            return self.add(array, False, buffer)
        size = array.size * dtype.itemsize
        buffer = buffer or self.new_buffer(size)
        with nogil:
            status = leave(
                enter() or mcl_map(self.rt, buffer, CL_MAP_WRITE_INVALIDATE_REGION, &mapping))
        check(status)
        try:  # 0x200 is PyBUF_WRITE, which the stable ABI names only from 3.11
            memory = PyMemoryView_FromMemory(<char *>mapping.data, size, 0x200)
            ndarray(array.shape, dtype, memory)[...] = array
        finally:
            check(mcl_unmap(self.rt, &mapping))
        return buffer

    cdef int copy(self, bint outputs) noexcept nogil:
        cdef int status = 0
        cdef transfer t
        for t in self.transfers[:self.count]:
            if status or t.output != outputs:
                continue
            if not t.host and outputs:
                status = mcl_import_to_host(self.rt, t.buffer)
            elif not t.host:
                status = mcl_import_to_device(self.rt, t.buffer)
            elif outputs:
                status = mcl_error_check(clEnqueueReadBuffer(
                    self.rt.queue, t.buffer, False, 0, t.size, t.host, 0, NULL, NULL),
                    "clEnqueueReadBuffer")
            else:
                status = mcl_error_check(clEnqueueWriteBuffer(
                    self.rt.queue, t.buffer, False, 0, t.size, t.host, 0, NULL, NULL),
                    "clEnqueueWriteBuffer")
        return status

    cdef int enter(self) noexcept nogil:
        return enter() or self.copy(False)

    cdef int leave(self, int status) noexcept nogil:
        status = status or self.copy(True) or (
            mcl_net_wait(self.plan) if self.plan
            else mcl_error_check(clFinish(self.rt.queue), "clFinish"))
        if status:
            clFinish(self.rt.queue)  # a copy may still be using an array
        return leave(status)


cpdef result(out, shape, dtype):
    """A new array, or a view of the caller's `out`, whose shape nobody else can change."""
    if out is None:
        return empty(shape, dtype)
    view = np.asarray(out).view() if isinstance(out, ndarray) else None
    if (view is None or view.shape != shape or view.dtype != dtype
            or not view.flags.c_contiguous or not view.flags.writeable):
        raise InvalidArgument(
            f"out must be a writable, C-contiguous array of {dtype} with the shape {shape}")
    return view

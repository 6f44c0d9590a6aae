# malicl::gemm and malicl::resize.


cdef class Gemm(Owner):
    cdef mcl_gemm_plan *plan

    def __cinit__(self, runtime):
        with nogil:
            status = leave(enter() or mcl_gemm_plan_create(self.rt, NULL, &self.plan))
        check(status)

    cdef bint operand(self, Call call, array, dtype, mcl_gemm_matrix *matrix) except -1:
        """Returns whether it is stored transposed, which spares a slow copy."""
        swapped = array.swapaxes(-1, -2)
        cdef bint transposed = swapped.flags.c_contiguous and not array.flags.c_contiguous
        matrix.buffer = call.input(swapped if transposed else array, dtype, NULL)
        matrix.type, matrix.shared = types[dtype], array.ndim == 2
        return transposed

    def multiply(self, a, a_type, b, b_type, c):
        """Each of `a` and `b` is one matrix, or has as many as `c`."""
        cdef Call call = Call(self.runtime, 3)
        cdef mcl_gemm_args args
        memset(&args, 0, sizeof(args))
        args.m, args.k, args.n, args.alpha = a.shape[-2], a.shape[-1], b.shape[-1], 1
        args.batch = c.size // a.shape[-2] // b.shape[-1]
        if b.ndim == 2 and a.flags.c_contiguous:  # one tall product is faster than a batch
            args.m, args.batch = args.m * args.batch, 1
        args.trans_a = self.operand(call, a, a_type, &args.a)
        args.trans_b = self.operand(call, b, b_type, &args.b)
        args.c.buffer, args.c.type = call.add(c, True, NULL), types[c.dtype]
        with self.lock, nogil:
            status = call.leave(call.enter() or mcl_gemm_enqueue(self.plan, &args))
        check(status)


cdef class Resizer(Owner):
    """One plan serves every size. It is made for the first, and so takes that size's tuning."""
    cdef mcl_resize_desc desc
    cdef mcl_resize_plan *plan

    def __cinit__(self, runtime, channels, filter, premultiplied):
        self.desc.channels, self.desc.premultiplied = channels, premultiplied
        self.desc.memory = MCL_RESIZE_BUFFERS
        if mcl_resize_filter_parse(to_c(filter), &self.desc.filter):
            raise InvalidArgument(to_python(mcl_error_message()))

    def resize(self, src, dst):
        cdef Call call = Call(self.runtime, 2)
        cdef mcl_resize_args args
        memset(&args, 0, sizeof(args))
        args.src, args.dst = call.input(src, dst.dtype, NULL), call.add(dst, True, NULL)
        with self.lock:
            self.desc.src_height = args.src_height = src.shape[0]
            self.desc.src_width = args.src_width = src.shape[1]
            self.desc.dst_height = args.dst_height = dst.shape[0]
            self.desc.dst_width = args.dst_width = dst.shape[1]
            if not self.plan:
                with nogil:
                    status = leave(
                        enter() or mcl_resize_plan_create(self.rt, &self.desc, &self.plan))
                check(status)
            with nogil:
                status = call.leave(call.enter() or mcl_resize_enqueue(self.plan, &args))
            check(status)

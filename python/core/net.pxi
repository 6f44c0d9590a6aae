# malicl::net.

cdef enum:
    KEPT_PLANS = 4

cdef dict precisions = {None: MCL_NET_AS_MODEL, "f32": MCL_NET_F32, "f16": MCL_NET_F16,
                        "f16_half_sums": MCL_NET_F16_HALF_SUMS}


cdef list describe(const mcl_net_port *ports, size_t count):
    return [(to_python(ports[i].name), dtypes[ports[i].type],
             [ports[i].shape[axis] if ports[i].shape[axis] >= 0
              else to_python(ports[i].size_names[axis]) for axis in range(ports[i].rank)])
            for i in range(count)]


cdef tuple shape_of(const mcl_net_tensor *tensor):
    return tuple([tensor.shape[axis] for axis in range(tensor.rank)])


cdef class Net(Owner):
    cdef mcl_net *net
    cdef dict plans  # their addresses, from the least recently used to the most
    cdef Call call   # every run reuses these two
    cdef cl_mem *buffers
    cdef readonly object inputs, outputs, dtype, warning

    def __cinit__(self, runtime, model, precision):
        cdef mcl_net_desc desc
        memset(&desc, 0, sizeof(desc))
        desc.precision = choose(precisions, precision, "precision")
        cdef bytes held
        if isinstance(model, (bytes, bytearray, memoryview)):
            held = bytes(model)
            desc.data, desc.size = <const char *>held, len(held)
        else:
            held = to_c(model)
            desc.path = held
        with nogil:
            status = leave(enter() or mcl_net_load(self.rt, &desc, &self.net))
        check(status)
        cdef const mcl_net_info *info = mcl_net_info_of(self.net)
        self.inputs = describe(info.inputs, info.input_count)
        self.outputs = describe(info.outputs, info.output_count)
        self.dtype = dtypes[MCL_F32 if info.precision == MCL_NET_F32 else MCL_F16]
        self.warning = to_python(info.warning)
        self.plans = {}
        self.call = Call(runtime, info.input_count + info.output_count)
        self.buffers = <cl_mem *>self.allocate(info.input_count + info.output_count, sizeof(cl_mem))

    cdef mcl_net_plan *prepare(self, tuple sizes) except NULL:
        cdef mcl_net_plan *plan = <mcl_net_plan *><size_t>self.plans.pop(sizes, 0)
        cdef mcl_net_plan_desc desc
        cdef mcl_net_input *inputs
        if not plan:
            scratch = Owner(self.runtime)
            inputs = <mcl_net_input *>scratch.allocate(len(sizes), sizeof(mcl_net_input))
            for i, (shape, pixels) in enumerate(sizes):
                if len(shape) > MCL_NET_MAX_RANK:
                    raise InvalidArgument(f"the input {self.inputs[i][0]!r} has {len(shape)} axes, "
                                          f"and the most is {MCL_NET_MAX_RANK}")
                inputs[i].rank, inputs[i].pixels = len(shape), pixels
                for axis, size in enumerate(shape):
                    inputs[i].shape[axis] = size
            memset(&desc, 0, sizeof(desc))
            desc.inputs, desc.input_count = inputs, len(sizes)
            with nogil:
                status = leave(enter() or mcl_net_plan_create(self.net, &desc, &plan))
            check(status)
        self.plans[sizes] = <size_t>plan
        if len(self.plans) > KEPT_PLANS:
            mcl_net_plan_destroy(<mcl_net_plan *><size_t>self.plans.pop(next(iter(self.plans))))
        return plan

    def output_shapes(self, tuple sizes):
        check_process()
        cdef const mcl_net_plan_info *info
        with self.lock:
            info = mcl_net_plan_info_of(self.prepare(sizes))
            return [shape_of(&info.outputs[i]) for i in range(info.output_count)]

    def run(self, list inputs, tuple sizes, list places, dict outputs):
        """Takes an array or a Buffer for each input, and its shape and whether it holds pixels.
        Returns the outputs at `places`. `outputs` has the caller's own arrays, by place."""
        check_process()
        with self.lock:
            try:
                self.call.plan = self.prepare(sizes)
                self.execute(inputs, sizes, places, outputs)
            finally:
                self.call.count, self.call.arrays = 0, []
        return [outputs[place] for place in places]

    cdef execute(self, list inputs, tuple sizes, list places, dict outputs):
        cdef Call call = self.call
        cdef const mcl_net_plan_info *info = mcl_net_plan_info_of(call.plan)
        cdef cl_mem *sources = self.buffers
        cdef cl_mem *targets = self.buffers + info.input_count
        cdef const mcl_net_tensor *port
        cdef mcl_net_args args
        cdef size_t i
        memset(&args, 0, sizeof(args))
        for i in range(info.input_count):
            port, source = &info.inputs[i], inputs[i]
            if port.rank != len(sizes[i][0]):  # the library takes a rank of 0 for the default
                raise InvalidArgument(f"the input {self.inputs[i][0]!r} is a scalar, "
                                      f"and the model takes {self.inputs[i][2]}")
            sources[i] = ((<Buffer>source).buffer if isinstance(source, Buffer)
                          else call.input(source, dtypes[port.type], port.buffer))
            if sources[i] != port.buffer:
                args.inputs = sources
        for i in range(info.output_count):
            port, out = &info.outputs[i], outputs.get(i)
            targets[i] = port.buffer
            if out is not None or i in places:
                array = result(out, shape_of(port), dtypes[port.type])
                outputs[i] = array if out is None else out
                targets[i] = call.add(array, True, port.buffer)
            if targets[i] != port.buffer:
                args.outputs = targets
        with nogil:
            status = call.leave(call.enter() or mcl_net_enqueue(call.plan, &args))
        check(status)

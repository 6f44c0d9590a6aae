# malicl::net.

cdef enum:
    KEPT_PLANS = 4

precisions = {None: MCL_NET_AS_MODEL, "f32": MCL_NET_F32, "f16": MCL_NET_F16,
              "f16_half_sums": MCL_NET_F16_HALF_SUMS}


cdef choose(dict choices, name, what):
    if name not in choices:
        raise InvalidArgument(f"{what} is {name!r}, and not one of {', '.join(map(repr, choices))}")
    return choices[name]


cdef list describe(const mcl_net_port *ports, size_t count):
    return [(to_python(ports[i].name), dtypes[ports[i].type],
             [ports[i].shape[axis] if ports[i].shape[axis] >= 0 else to_python(ports[i].size_names[axis])
              for axis in range(ports[i].rank)])
            for i in range(count)]


cdef tuple shape_of(const mcl_net_tensor *tensor):
    return tuple([tensor.shape[axis] for axis in range(tensor.rank)])


cdef class Net(Owner):
    cdef mcl_net *net
    cdef dict plans  # their addresses, from the least recently used to the most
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
            leave(enter() or mcl_net_load(self.rt, &desc, &self.net))
        cdef const mcl_net_info *info = mcl_net_info_of(self.net)
        self.inputs = describe(info.inputs, info.input_count)
        self.outputs = describe(info.outputs, info.output_count)
        self.dtype = dtypes[MCL_F32 if info.precision == MCL_NET_F32 else MCL_F16]
        self.warning = to_python(info.warning)
        self.plans = {}

    cdef mcl_net_plan *prepare(self, Call call, tuple sizes) except NULL:
        cdef mcl_net_plan *plan = <mcl_net_plan *><size_t>self.plans.pop(sizes, 0)
        cdef mcl_net_plan_desc desc
        cdef mcl_net_input *inputs
        if not plan:
            inputs = <mcl_net_input *>call.allocate(len(sizes), sizeof(mcl_net_input))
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
                leave(enter() or mcl_net_plan_create(self.net, &desc, &plan))
        self.plans[sizes] = <size_t>plan
        if len(self.plans) > KEPT_PLANS:
            mcl_net_plan_destroy(<mcl_net_plan *><size_t>self.plans.pop(next(iter(self.plans))))
        return plan

    def run(self, list inputs, tuple sizes, dict outputs):
        """Takes an array or a Buffer for each input, and its shape and whether it holds pixels.
        Replaces each value of `outputs`, which is None or an array to fill, with that output."""
        cdef size_t i, count = len(inputs)
        cdef Call call = Call(self.runtime, count + len(outputs))
        cdef cl_mem *buffers = <cl_mem *>call.allocate(count + len(self.outputs), sizeof(cl_mem))
        cdef const mcl_net_plan_info *info
        cdef const mcl_net_tensor *port
        cdef mcl_net_args args
        memset(&args, 0, sizeof(args))
        with self.lock:
            call.plan = self.prepare(call, sizes)
            info = mcl_net_plan_info_of(call.plan)
            for i in range(count):
                port, source = &info.inputs[i], inputs[i]
                if port.rank != len(sizes[i][0]):  # the library takes a rank of 0 for the default
                    raise InvalidArgument(f"the input {self.inputs[i][0]!r} is a scalar, "
                                          f"and the model takes {self.inputs[i][2]}")
                buffers[i] = ((<Buffer>source).buffer if isinstance(source, Buffer)
                              else call.input(source, dtypes[port.type], port.buffer))
                if buffers[i] != port.buffer:
                    args.inputs = buffers
            for i, out in list(outputs.items()):
                port = &info.outputs[i]
                outputs[i] = result(out, shape_of(port), dtypes[port.type])
                buffers[count + i] = call.add(outputs[i], True, port.buffer)
                if buffers[count + i] != port.buffer:
                    args.outputs = buffers + count
            with nogil:
                call.leave(call.enter() or mcl_net_enqueue(call.plan, &args))

# malicl::frame and malicl::camera.

cdef dict matrices = {None: 0, "bt601": MCL_FRAME_BT601, "bt709": MCL_FRAME_BT709,
                      "bt2020": MCL_FRAME_BT2020, "smpte240m": MCL_FRAME_SMPTE240M}
cdef dict ranges = {None: 0, "limited": MCL_FRAME_LIMITED, "full": MCL_FRAME_FULL}
cdef dict sitings = {"left": MCL_FRAME_SITED_LEFT, "centre": MCL_FRAME_SITED_CENTRE,
                     "top-left": MCL_FRAME_SITED_TOP_LEFT}
cdef dict fits = {"stretch": MCL_FRAME_STRETCH, "letterbox": MCL_FRAME_LETTERBOX,
                  "centre-crop": MCL_FRAME_CENTRE_CROP, "top-left": MCL_FRAME_TOP_LEFT}
cdef dict filters = {"bilinear": MCL_FRAME_BILINEAR, "nearest": MCL_FRAME_NEAREST,
                     "antialiased": MCL_FRAME_ANTIALIASED, "bicubic": MCL_FRAME_BICUBIC}
cdef dict colours = {"rgb": MCL_FRAME_TO_RGB, "bgr": MCL_FRAME_TO_BGR, "rgba": MCL_FRAME_TO_RGBA,
                     "bgra": MCL_FRAME_TO_BGRA, "grey": MCL_FRAME_TO_GREY}
cdef dict layouts = {"nchw": MCL_FRAME_NCHW, "nhwc": MCL_FRAME_NHWC}


cdef class Layout:
    """Where the planes of a frame lie in an array."""
    cdef mcl_frame_desc desc
    cdef readonly size_t nbytes
    cdef readonly object format, stride

    def __cinit__(self, format, size, stride=0, rows=0, matrix=None, range=None, siting=None):
        if mcl_frame_desc_parse_format(to_c(format), &self.desc):
            raise InvalidArgument(to_python(mcl_error_message()))
        self.desc.width, self.desc.height = size
        self.desc.planes[0].stride, self.desc.rows = stride, rows
        self.desc.matrix = choose(matrices, matrix, "matrix")
        if range is not None:  # the format's name can set these two
            self.desc.range = choose(ranges, range, "range")
        if siting is not None:
            self.desc.siting = choose(sitings, siting, "siting")
        check(mcl_frame_lay_out(&self.desc, &self.nbytes))
        self.format = to_python(mcl_frame_format_name(self.desc.format))
        self.stride = self.desc.planes[0].stride


cdef class Camera(Owner):
    cdef mcl_camera *camera
    cdef const mcl_camera_frame *frame
    cdef object number  # of that frame
    cdef readonly object format, size, dropped

    def __cinit__(self, runtime, path, format, size, matrix, range):
        cdef mcl_camera_desc desc
        cdef bytes path_text = to_c(path), format_text = to_c(format or "")
        memset(&desc, 0, sizeof(desc))
        desc.path, desc.format = path_text, <char *>format_text if format else NULL
        desc.width, desc.height = size
        desc.matrix, desc.range = choose(matrices, matrix, "matrix"), choose(ranges, range, "range")
        with nogil:
            status = leave(enter() or mcl_camera_open(self.rt, &desc, &self.camera))
        check(status)
        cdef const mcl_frame_desc *layout = &mcl_camera_get_info(self.camera).layout
        self.format = to_python(mcl_frame_format_name(layout.format))
        self.size, self.number, self.dropped = (layout.width, layout.height), 0, 0

    def wait(self, double ms):
        """Returns the newest frame's number and time, or None if none came in time."""
        check_process()
        with self.lock:
            if not self.camera:
                raise StopIteration
            self.number += 1
            with nogil:
                status = leave(enter() or mcl_camera_next(self.camera, ms, &self.frame))
            check(status)
            self.dropped = mcl_camera_get_info(self.camera).dropped
            return (self.number, self.frame.time_ms / 1000) if self.frame else None

    def close(self):
        check_process()
        with self.lock:
            self.number += 1
            with nogil:
                enter()
                mcl_camera_close(self.camera)
                self.camera = NULL
                leave(0)


cdef class Converted(Buffer):
    """A batch of crops, and where each came from."""
    cdef mcl_frame_crop *crops
    cdef mcl_frame_placement *placements
    cdef mcl_frame_args args

    def __cinit__(self, runtime, nbytes, frame_size, list crops, size):
        cdef mcl_frame_crop *crop
        cdef double *warp
        self.args.crop_count, self.args.dst = len(crops), self.buffer
        self.args.width, self.args.height = size
        self.crops = <mcl_frame_crop *>self.allocate(len(crops), sizeof(mcl_frame_crop))
        self.args.crops = self.crops
        self.placements = <mcl_frame_placement *>self.allocate(
            len(crops), sizeof(mcl_frame_placement))
        for i, given in enumerate(crops):
            crop = &self.crops[i]
            crop.x, crop.y, crop.width, crop.height = given.box or (0, 0, 0, 0)
            crop.quarter_turns, crop.mirror = given.quarter_turns, given.mirror
            crop.fit, crop.short_side = choose(fits, given.fit, "fit"), given.short_side
            if given.warp is not None:
                crop.warp = warp = <double *>self.allocate(9, sizeof(double))
                for j in range(9):
                    warp[j] = given.warp[j]
            check(mcl_frame_place(frame_size[0], frame_size[1], crop, size[0], size[1],
                                  &self.placements[i]))

    def to_source(self, entry, list boxes):
        cdef mcl_frame_placement *placement = &self.placements[range(self.args.crop_count)[entry]]
        cdef mcl_frame_box box
        for row in boxes:
            box.left, box.top, box.right, box.bottom = row
            box = mcl_frame_box_to_source(placement, box)
            row[:] = box.left, box.top, box.right, box.bottom
        return boxes


cdef class Converter(Owner):
    cdef mcl_frame_plan *plan

    def __cinit__(self, runtime, format, filter, colour, dtype, layout, mean, std, pad, scale,
                  zero_point):
        cdef mcl_frame_plan_desc desc
        memset(&desc, 0, sizeof(desc))
        desc.format = Layout(format, (16, 16)).desc.format
        desc.filter = choose(filters, filter, "filter")
        desc.output = choose(colours, colour, "colour")
        desc.type, desc.layout = choose(types, dtype, "dtype"), choose(layouts, layout, "layout")
        for i in range(3):
            desc.mean[i], desc.std[i], desc.pad[i] = mean[i], std[i], pad[i]
        desc.scale, desc.zero_point = scale, zero_point
        with nogil:
            status = leave(enter() or mcl_frame_plan_create(self.rt, &desc, &self.plan))
        check(status)

    cdef convert(self, Call call, const mcl_frame *frame, Converted to):
        to.args.src = frame
        with self.lock, nogil:
            status = call.leave(call.enter() or mcl_frame_enqueue(self.plan, &to.args))
        check(status)

    def from_array(self, Layout layout not None, array, Converted to not None):
        cdef Call call = Call(self.runtime, 1)
        cdef mcl_frame_desc desc = layout.desc
        cdef mcl_frame *frame
        desc.planes[0].memory = call.input(array, np.dtype(array.dtype.char), NULL)
        check(mcl_frame_create(call.rt, &desc, &frame))
        self.convert(call, frame, to)

    def from_camera(self, Camera camera not None, number, Converted to not None):
        cdef Call call = Call(self.runtime, 0)
        if camera.runtime is not self.runtime:
            raise InvalidArgument("the camera was opened for another device")
        with camera.lock:
            if number != camera.number:
                raise Error("this frame has gone back to the camera: convert each frame before you "
                            "take the next one, or close the camera")
            self.convert(call, camera.frame.frame, to)

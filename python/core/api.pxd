# The names that the package uses from the C headers. Cython only writes these names into C, so the
# compiler takes every layout, type and value from the headers themselves.
from libc.stdint cimport int64_t

cdef extern from "malicl/malicl.h" nogil:
    ctypedef struct _cl_mem "struct _cl_mem"
    ctypedef _cl_mem *cl_mem
    ctypedef void *cl_device_id
    ctypedef void *cl_command_queue
    enum: CL_INVALID_VALUE, CL_DEVICE_TYPE_GPU, CL_DEVICE_TYPE_CPU, CL_MAP_WRITE_INVALIDATE_REGION
    int clEnqueueWriteBuffer(cl_command_queue, cl_mem, int, size_t, size_t, void *,
                             int, void *, void *)
    int clEnqueueReadBuffer(cl_command_queue, cl_mem, int, size_t, size_t, void *,
                             int, void *, void *)
    int clSetMemObjectDestructorCallback(cl_mem, void (*)(cl_mem, void *) noexcept nogil, void *)
    int clFinish(cl_command_queue)

    const char *MCL_VERSION_STRING
    enum: MCL_F32, MCL_F16, MCL_I8, MCL_U8, MCL_I32
    const char *mcl_error_message()
    int mcl_error_check(int, const char *)

    ctypedef struct mcl_scope
    int mcl_scope_create(mcl_scope *, mcl_scope **)
    void mcl_scope_destroy(mcl_scope *)
    int mcl_scope_own(mcl_scope *, void *, void (*)(void *) noexcept nogil)
    void *mcl_scope_alloc(mcl_scope *, size_t, size_t)

    ctypedef struct mcl_device_info:
        cl_device_id id
        unsigned long long type, global_memory_size
        unsigned compute_units
        char *name
        bint fp16
    int mcl_device_list(mcl_scope *, mcl_device_info **, size_t *)
    int mcl_device_find(const char *, mcl_device_info *)
    const char *mcl_device_describe(const mcl_device_info *, char *, size_t)

    ctypedef struct mcl_runtime_desc:
        cl_device_id device_id
        bint no_profiling
    ctypedef struct mcl_runtime:
        cl_command_queue queue
        mcl_scope *scope
    int mcl_runtime_create(const mcl_runtime_desc *, mcl_runtime **)
    int mcl_runtime_nest(mcl_runtime *, mcl_runtime **)
    void mcl_runtime_destroy(mcl_runtime *)

    ctypedef struct mcl_buffer_desc:
        size_t size
    ctypedef struct mcl_mapping:
        void *data
    ctypedef struct mcl_import_desc:
        size_t size
        bint allow_fallback
    int mcl_buffer_create(mcl_runtime *, const mcl_buffer_desc *, cl_mem *)
    int mcl_map(mcl_runtime *, cl_mem, int, mcl_mapping *)
    int mcl_unmap(mcl_runtime *, mcl_mapping *)
    int mcl_import_host(mcl_runtime *, void *, const mcl_import_desc *, cl_mem *)
    int mcl_import_to_device(mcl_runtime *, cl_mem)
    int mcl_import_to_host(mcl_runtime *, cl_mem)

cdef extern from "malicl/loader.h" nogil:
    const char *mcl_loader_error()

cdef extern from "malicl/net.h" nogil:
    enum: MCL_NET_MAX_RANK, MCL_NET_AS_MODEL, MCL_NET_F32, MCL_NET_F16, MCL_NET_F16_HALF_SUMS
    ctypedef struct mcl_net
    ctypedef struct mcl_net_plan
    ctypedef struct mcl_net_desc:
        const char *path
        const void *data
        size_t size
        int precision
    ctypedef struct mcl_net_port:
        const char *name
        int type, rank
        int64_t *shape
        const char **size_names
    ctypedef struct mcl_net_info:
        const mcl_net_port *inputs
        const mcl_net_port *outputs
        size_t input_count, output_count
        int precision
        const char *warning
    ctypedef struct mcl_net_input:
        int rank
        size_t *shape
        bint pixels
    ctypedef struct mcl_net_plan_desc:
        const mcl_net_input *inputs
        size_t input_count
    ctypedef struct mcl_net_tensor:
        int type, rank
        size_t *shape
        cl_mem buffer
    ctypedef struct mcl_net_plan_info:
        const mcl_net_tensor *inputs
        const mcl_net_tensor *outputs
        size_t input_count, output_count
    ctypedef struct mcl_net_args:
        const cl_mem *inputs
        const cl_mem *outputs
    int mcl_net_load(mcl_runtime *, const mcl_net_desc *, mcl_net **)
    const mcl_net_info *mcl_net_info_of(const mcl_net *)
    int mcl_net_plan_create(mcl_net *, const mcl_net_plan_desc *, mcl_net_plan **)
    void mcl_net_plan_destroy(mcl_net_plan *)
    const mcl_net_plan_info *mcl_net_plan_info_of(const mcl_net_plan *)
    int mcl_net_enqueue(mcl_net_plan *, const mcl_net_args *)
    int mcl_net_wait(mcl_net_plan *)

cdef extern from "malicl/gemm.h" nogil:
    ctypedef struct mcl_gemm_plan
    ctypedef struct mcl_gemm_matrix:
        cl_mem buffer
        int type
        bint shared
    ctypedef struct mcl_gemm_args:
        size_t m, n, k, batch
        bint trans_a, trans_b
        float alpha
        mcl_gemm_matrix a, b, c
    int mcl_gemm_plan_create(mcl_runtime *, void *, mcl_gemm_plan **)
    int mcl_gemm_enqueue(mcl_gemm_plan *, const mcl_gemm_args *)

cdef extern from "malicl/resize.h" nogil:
    enum: MCL_RESIZE_BUFFERS
    ctypedef int mcl_resize_filter
    ctypedef struct mcl_resize_plan
    ctypedef struct mcl_resize_desc:
        size_t src_width, src_height, dst_width, dst_height, channels
        mcl_resize_filter filter
        int memory
        bint premultiplied
    ctypedef struct mcl_resize_args:
        cl_mem src, dst
        size_t src_width, src_height, dst_width, dst_height
    int mcl_resize_filter_parse(const char *, mcl_resize_filter *)
    int mcl_resize_plan_create(mcl_runtime *, const mcl_resize_desc *, mcl_resize_plan **)
    int mcl_resize_enqueue(mcl_resize_plan *, const mcl_resize_args *)

cdef extern from "malicl/frame.h" nogil:
    enum: MCL_FRAME_BT601, MCL_FRAME_BT709, MCL_FRAME_BT2020, MCL_FRAME_SMPTE240M
    enum: MCL_FRAME_LIMITED, MCL_FRAME_FULL, MCL_FRAME_NCHW, MCL_FRAME_NHWC
    enum: MCL_FRAME_SITED_LEFT, MCL_FRAME_SITED_CENTRE, MCL_FRAME_SITED_TOP_LEFT
    enum: MCL_FRAME_STRETCH, MCL_FRAME_LETTERBOX, MCL_FRAME_CENTRE_CROP, MCL_FRAME_TOP_LEFT
    enum: MCL_FRAME_BILINEAR, MCL_FRAME_NEAREST, MCL_FRAME_ANTIALIASED, MCL_FRAME_BICUBIC
    enum: MCL_FRAME_TO_RGB, MCL_FRAME_TO_BGR, MCL_FRAME_TO_RGBA, MCL_FRAME_TO_BGRA
    enum: MCL_FRAME_TO_GREY
    ctypedef struct mcl_frame
    ctypedef struct mcl_frame_plan
    ctypedef struct mcl_frame_plane:
        cl_mem memory
        size_t stride
    ctypedef struct mcl_frame_desc:
        int format, matrix, range, siting
        size_t width, height, rows
        mcl_frame_plane *planes
    ctypedef struct mcl_frame_crop:
        ptrdiff_t x, y
        size_t width, height, short_side
        int quarter_turns, fit
        bint mirror
        const double *warp
    ctypedef struct mcl_frame_box:
        double left, top, right, bottom
    ctypedef struct mcl_frame_placement:
        pass
    ctypedef struct mcl_frame_plan_desc:
        int format, filter, output, type, layout, zero_point
        float *mean
        float *std
        unsigned char *pad
        float scale
    ctypedef struct mcl_frame_args:
        const mcl_frame *src
        const mcl_frame_crop *crops
        size_t crop_count, width, height
        cl_mem dst
    const char *mcl_frame_format_name(int)
    int mcl_frame_desc_parse_format(const char *, mcl_frame_desc *)
    int mcl_frame_lay_out(mcl_frame_desc *, size_t *)
    int mcl_frame_create(mcl_runtime *, const mcl_frame_desc *, mcl_frame **)
    int mcl_frame_place(size_t, size_t, const mcl_frame_crop *, size_t, size_t,
                        mcl_frame_placement *)
    mcl_frame_box mcl_frame_box_to_source(const mcl_frame_placement *, mcl_frame_box)
    int mcl_frame_plan_create(mcl_runtime *, const mcl_frame_plan_desc *, mcl_frame_plan **)
    int mcl_frame_enqueue(mcl_frame_plan *, const mcl_frame_args *)

cdef extern from "malicl/camera.h" nogil:
    ctypedef struct mcl_camera
    ctypedef struct mcl_camera_desc:
        const char *path
        const char *format
        size_t width, height
        int matrix, range
    ctypedef struct mcl_camera_info:
        mcl_frame_desc layout
        unsigned long long dropped
    ctypedef struct mcl_camera_frame:
        const mcl_frame *frame
        double time_ms
    int mcl_camera_open(mcl_runtime *, const mcl_camera_desc *, mcl_camera **)
    const mcl_camera_info *mcl_camera_get_info(const mcl_camera *)
    int mcl_camera_next(mcl_camera *, double, const mcl_camera_frame **)
    void mcl_camera_close(mcl_camera *)

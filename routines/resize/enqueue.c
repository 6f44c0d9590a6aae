/* Running a plan, once the caller's memory is known to hold the pictures that it was made for. */
#include "plan.h"

typedef struct operand {
    const char *name;
    cl_mem mem;
    size_t width, height, offset, pitch;
    cl_mem_flags forbidden;
} operand;

static cl_int check_image(const operand *o, size_t channels) {
    size_t width, height;
    cl_image_format format;
    const cl_image_format wanted = resize_image_format(channels);
    MCL_TRY_CL(clGetImageInfo(o->mem, CL_IMAGE_WIDTH, sizeof width, &width, NULL));
    MCL_TRY_CL(clGetImageInfo(o->mem, CL_IMAGE_HEIGHT, sizeof height, &height, NULL));
    MCL_TRY_CL(clGetImageInfo(o->mem, CL_IMAGE_FORMAT, sizeof format, &format, NULL));
    if (width != o->width || height != o->height)
        return MCL_FAIL(CL_INVALID_IMAGE_SIZE, "%s is %zux%zu, but the plan is for %zux%zu",
                        o->name, width, height, o->width, o->height);
    if (format.image_channel_order != wanted.image_channel_order ||
        format.image_channel_data_type != wanted.image_channel_data_type)
        return MCL_FAIL(CL_INVALID_IMAGE_FORMAT_DESCRIPTOR, "%s must be of %s and CL_UNORM_INT8",
                        o->name, mcl_channel_order_name(wanted.image_channel_order));
    if (o->offset || o->pitch)
        return MCL_FAIL(CL_INVALID_VALUE, "%s is an image, which takes no offset or pitch",
                        o->name);
    return CL_SUCCESS;
}

static cl_int check_buffer(const operand *o, size_t channels, cl_uint2 *layout) {
    const size_t row = o->width * channels, pitch = o->pitch ? o->pitch : row;
    if (pitch < row)
        return MCL_FAIL(CL_INVALID_VALUE, "%s_pitch is %zu bytes, less than a row of %zu", o->name,
                        pitch, row);
    if (pitch % channels || o->offset % channels)
        return MCL_FAIL(CL_INVALID_VALUE, "the offset and pitch of %s must be multiples of %zu",
                        o->name, channels);
    size_t size;
    MCL_TRY_CL(clGetMemObjectInfo(o->mem, CL_MEM_SIZE, sizeof size, &size, NULL));
    const size_t end =
        mcl_size_add(o->offset, mcl_size_add(mcl_size_mul(pitch, o->height - 1), row));
    if (end > size)
        return MCL_FAIL(CL_INVALID_BUFFER_SIZE, "%s has %zu bytes, but its picture needs %zu",
                        o->name, size, end);
    if (end / channels > UINT32_MAX) /* the kernels index with 32 bits */
        return MCL_FAIL(MCL_ERROR_TOO_LARGE, "%s ends past the limit of 2^32 pixels", o->name);
    *layout = (cl_uint2){{(cl_uint)(o->offset / channels), (cl_uint)(pitch / channels)}};
    return CL_SUCCESS;
}

static cl_int check(const mcl_resize_desc *desc, const operand *o, resize_surface *surface) {
    const bool images = desc->memory == MCL_RESIZE_IMAGES;
    cl_mem_object_type type = 0;
    cl_mem_flags flags;
    if (o->mem)
        MCL_TRY_CL(clGetMemObjectInfo(o->mem, CL_MEM_TYPE, sizeof type, &type, NULL));
    if (type != (images ? CL_MEM_OBJECT_IMAGE2D : CL_MEM_OBJECT_BUFFER))
        return MCL_FAIL(CL_INVALID_MEM_OBJECT, "%s must be %s, as mcl_resize_plan_memory says",
                        o->name, images ? "a 2D image" : "a buffer");
    MCL_TRY_CL(clGetMemObjectInfo(o->mem, CL_MEM_FLAGS, sizeof flags, &flags, NULL));
    if (flags & o->forbidden)
        return MCL_FAIL(CL_INVALID_MEM_OBJECT, "%s is %s-only for kernels", o->name,
                        o->forbidden == CL_MEM_READ_ONLY ? "read" : "write");
    *surface = (resize_surface){.mem = o->mem};
    return images ? check_image(o, desc->channels)
                  : check_buffer(o, desc->channels, &surface->layout);
}

static cl_int run_pass(const mcl_resize_plan *plan, size_t index, const resize_surface *from,
                       const resize_surface *to, const mcl_resize_args *args) {
    const resize_pass *pass = &plan->passes[index];
    mcl_launch_desc launch = pass->launch;
    if (index == 0) {
        launch.wait_list = args->wait_list;
        launch.wait_count = args->wait_count;
    }
    if (index + 1 == plan->pass_count)
        launch.event = args->event;
    /* The scratch picture is written, read, and then written by the next call. */
    if (plan->out_of_order && plan->pass_count > 1)
        MCL_TRY_CL(clEnqueueBarrierWithWaitList(plan->rt->queue, 0, NULL, NULL));

    if (resize_uses_sampler(&plan->desc))
        return mcl_launch(plan->rt, pass->kernel, &launch,
                          MCL_ARGS(mcl_arg_mem(from->mem), mcl_arg_mem(to->mem)));
    return mcl_launch(
        plan->rt, pass->kernel, &launch,
        MCL_ARGS(mcl_arg_mem(from->mem), mcl_arg_bytes(&from->layout, sizeof from->layout),
                 mcl_arg_mem(to->mem), mcl_arg_bytes(&to->layout, sizeof to->layout)));
}

cl_int mcl_resize_enqueue(mcl_resize_plan *plan, const mcl_resize_args *args) {
    const mcl_resize_desc *desc = &plan->desc;
    const operand source = {"src",
                            args->src,
                            desc->src_width,
                            desc->src_height,
                            args->src_offset,
                            args->src_row_pitch,
                            CL_MEM_WRITE_ONLY};
    const operand target = {"dst",
                            args->dst,
                            desc->dst_width,
                            desc->dst_height,
                            args->dst_offset,
                            args->dst_row_pitch,
                            CL_MEM_READ_ONLY};
    resize_surface src, dst;
    MCL_TRY(check(desc, &source, &src));
    MCL_TRY(check(desc, &target, &dst));
    if (args->src == args->dst && args->src_offset == args->dst_offset)
        return MCL_FAIL(CL_MEM_COPY_OVERLAP, "a picture cannot be scaled in place");

    if (plan->pass_count == 1)
        return run_pass(plan, 0, &src, &dst, args);
    MCL_TRY(run_pass(plan, 0, &src, &plan->scratch, args));
    return run_pass(plan, 1, &plan->scratch, &dst, args);
}

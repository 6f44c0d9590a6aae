#include "work.h"

#include "colour.h"
#include "geometry.h"
#include "options.h"

static cl_int describe_tensor(const mcl_runtime *rt, const mcl_frame_args *args, size_t width,
                              size_t height, frame_work *work) {
    const size_t value = mcl_type_size(work->desc->type), channels = mcl_frame_channels(work->desc);
    const size_t planes = work->desc->layout == MCL_FRAME_NCHW ? channels : 1;
    const size_t row = width * value * channels / planes;
    const size_t stride = args->dst_stride ? args->dst_stride : row;
    if (args->dst_frame)
        return MCL_FAIL(CL_INVALID_VALUE, "dst_frame needs a plan with MCL_FRAME_TO_NV12");
    if (stride < row)
        return MCL_FAIL(CL_INVALID_VALUE, "dst_stride is %zu bytes, but a row takes %zu", stride,
                        row);
    if (stride % value || args->dst_offset % value)
        return MCL_FAIL(CL_INVALID_VALUE,
                        "dst_offset (%zu) and dst_stride (%zu) must be multiples of %zu bytes",
                        args->dst_offset, stride, value);

    const size_t rows = mcl_size_mul(planes * height, work->count);
    mcl_operand dst = {"dst",
                       args->dst,
                       .written = true,
                       .offset = args->dst_offset,
                       .length = rows ? row : 0,
                       .repeats = {{stride, rows}}};
    if (mcl_operand_end(&dst) >= MCL_FRAME_MAX_BYTES)
        return MCL_FAIL(MCL_ERROR_TOO_LARGE,
                        "an output of %zu entries of %zux%zu reaches past 4 GiB", work->count,
                        width, height);
    MCL_TRY(mcl_operand_locate(rt, &dst));
    MCL_TRY(mcl_frame_check_apart(args->src, &dst));
    work->dst = work->dst_chroma = args->dst;
    work->target = (frame_target){.offset = (cl_uint)args->dst_offset,
                                  .stride = (cl_uint)stride,
                                  .channel_stride = (cl_uint)(stride * height),
                                  .entry_stride = (cl_uint)(stride * height * planes),
                                  .size = {(int)width, (int)height}};
    return CL_SUCCESS;
}

static cl_int describe_nv12(const mcl_runtime *rt, const mcl_frame_args *args, size_t width,
                            size_t height, frame_work *work) {
    const mcl_frame *frame = args->dst_frame;
    if (!frame || frame->desc.format != MCL_FRAME_NV12 || !frame->buffers[0])
        return MCL_FAIL(CL_INVALID_VALUE, "dst_frame must be an NV12 frame in buffers");
    if (args->dst || args->dst_offset || args->dst_stride)
        return MCL_FAIL(CL_INVALID_VALUE, "an NV12 output goes to dst_frame, and not to dst");
    if (width != frame->desc.width || height != frame->desc.height)
        return MCL_FAIL(CL_INVALID_VALUE, "the output is %zux%zu, but dst_frame is %zux%zu", width,
                        height, frame->desc.width, frame->desc.height);
    if (work->count > 1)
        return MCL_FAIL(CL_INVALID_VALUE, "dst_frame takes one crop, not %zu", work->count);
    MCL_TRY(mcl_frame_check_access(rt, frame, true));
    for (size_t i = 0; i < 2; i++) {
        mcl_operand plane = frame->planes[i];
        plane.name = "dst_frame";
        plane.written = true;
        MCL_TRY(mcl_frame_check_apart(args->src, &plane));
    }

    const frame_source *planes = &frame->source;
    work->dst = frame->buffers[0];
    work->dst_chroma = frame->buffers[1];
    work->target = (frame_target){
        .offset = planes->offset[0],
        .stride = planes->stride[0],
        .chroma_offset = planes->offset[1],
        .chroma_stride = planes->stride[1],
        .chroma_origin = {planes->chroma_origin[0] ? 2 : 1, planes->chroma_origin[1] ? 2 : 1},
        .size = {(int)width, (int)height}};
    return CL_SUCCESS;
}

cl_int mcl_frame_describe(const mcl_runtime *rt, const mcl_frame_plan_desc *desc,
                          const mcl_frame_args *args, frame_work *work) {
    static const mcl_frame_crop whole_frame;
    if (!args->src)
        return MCL_FAIL(CL_INVALID_VALUE, "src has no frame");
    if (args->src->desc.format != desc->format)
        return MCL_FAIL(CL_INVALID_VALUE, "the frame is %s, but the plan is for %s",
                        args->src->format->name, mcl_frame_format_name(desc->format));
    if (!args->crops && args->crop_count)
        return MCL_FAIL(CL_INVALID_VALUE, "crop_count is %zu, but crops is NULL", args->crop_count);
    MCL_TRY(mcl_frame_check_access(rt, args->src, false));
    *work = (frame_work){.desc = desc,
                         .src = args->src,
                         .crops = args->crops ? args->crops : &whole_frame,
                         .count = args->crops ? args->crop_count : 1};

    const mcl_frame_desc *like = &(args->dst_frame ? args->dst_frame : args->src)->desc;
    const bool sized = args->width || args->height;
    const size_t width = sized ? args->width : like->width;
    const size_t height = sized ? args->height : like->height;
    MCL_TRY(mcl_frame_check_sides("an output", width, height));
    MCL_TRY(desc->output == MCL_FRAME_TO_NV12 ? describe_nv12(rt, args, width, height, work)
                                              : describe_tensor(rt, args, width, height, work));
    work->colour = mcl_frame_colour_of(desc, args->src, args->dst_frame);
    return CL_SUCCESS;
}

cl_int mcl_frame_describe_crops(const frame_work *work, size_t first, size_t count,
                                frame_region *regions) {
    for (size_t i = 0; i < count; i++) {
        const cl_int status = mcl_frame_region_of(work->src->source.size, &work->crops[first + i],
                                                  work->target.size, &regions[i]);
        if (status != CL_SUCCESS)
            return MCL_FAIL(status, "crop %zu: %s", first + i, mcl_error_message());
    }
    return CL_SUCCESS;
}

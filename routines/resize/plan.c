/* Making a plan: its defaults, its limits, and the choice between images and buffers. */
#include "plan.h"

static cl_int check_size(const mcl_device_info *device, size_t width, size_t height,
                         size_t channels) {
    if (width == 0 || height == 0)
        return MCL_FAIL(CL_INVALID_VALUE, "a picture of %zux%zu is empty", width, height);
    if (width > MCL_RESIZE_MAX_SIDE || height > MCL_RESIZE_MAX_SIDE)
        return MCL_FAIL(MCL_ERROR_TOO_LARGE,
                        "a picture of %zux%zu is past the limit of %zu pixels a side", width,
                        height, MCL_RESIZE_MAX_SIDE);
    if (mcl_size_mul(width * channels, height) > device->max_buffer_size)
        return MCL_FAIL(MCL_ERROR_TOO_LARGE,
                        "a picture of %zux%zu is past the device's limit of %zu bytes", width,
                        height, device->max_buffer_size);
    return CL_SUCCESS;
}

static bool has_images(const mcl_runtime *rt, size_t channels) {
    return rt->device.images &&
           mcl_image_format_supported(rt->context, 0, resize_image_format(channels));
}

static cl_int choose_memory(const mcl_runtime *rt, const resize_tuning *tuning,
                            mcl_resize_desc *desc) {
    const mcl_device_info *device = &rt->device;
    const size_t width = mcl_size_max(desc->src_width, desc->dst_width);
    const size_t height = mcl_size_max(desc->src_height, desc->dst_height);
    const bool fits = width <= device->max_image_width && height <= device->max_image_height;
    switch (desc->memory) {
    case MCL_RESIZE_BEST_MEMORY: {
        const bool wanted = tuning->images || desc->filter == MCL_RESIZE_SAMPLER;
        const bool images = wanted && fits && has_images(rt, desc->channels);
        desc->memory = images ? MCL_RESIZE_IMAGES : MCL_RESIZE_BUFFERS;
        return CL_SUCCESS;
    }
    case MCL_RESIZE_IMAGES:
        if (!has_images(rt, desc->channels))
            return MCL_FAIL(MCL_ERROR_UNSUPPORTED, "the device has no %zu-channel 8-bit images",
                            desc->channels);
        if (!fits)
            return MCL_FAIL(MCL_ERROR_TOO_LARGE,
                            "%zux%zu is past the device's limit of %zux%zu for images; use buffers",
                            width, height, device->max_image_width, device->max_image_height);
        return CL_SUCCESS;
    case MCL_RESIZE_BUFFERS:
        return CL_SUCCESS;
    }
    return MCL_FAIL(CL_INVALID_VALUE, "%d is not a kind of memory", (int)desc->memory);
}

static cl_int complete_desc(const mcl_runtime *rt, const resize_tuning *tuning,
                            mcl_resize_desc *desc) {
    if (!desc->channels)
        desc->channels = 4;
    if (desc->channels != 1 && desc->channels != 4)
        return MCL_FAIL(CL_INVALID_VALUE, "a picture has 1 or 4 channels, not %zu", desc->channels);
    if (!mcl_resize_filter_name(desc->filter))
        return MCL_FAIL(CL_INVALID_VALUE, "%d is not a filter", (int)desc->filter);
    if (desc->channels == 1 || desc->filter == MCL_RESIZE_SAMPLER ||
        desc->filter == MCL_RESIZE_NEAREST)
        desc->premultiplied = true;
    MCL_TRY(check_size(&rt->device, desc->src_width, desc->src_height, desc->channels));
    MCL_TRY(check_size(&rt->device, desc->dst_width, desc->dst_height, desc->channels));
    return choose_memory(rt, tuning, desc);
}

static cl_int create_in(mcl_runtime *rt, const mcl_resize_desc *desc, const resize_tuning *tuning,
                        mcl_resize_plan **created) {
    cl_command_queue_properties properties;
    MCL_TRY_CL(clGetCommandQueueInfo(rt->queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties,
                                     NULL));
    mcl_resize_plan *plan = mcl_scope_alloc(rt->scope, 1, sizeof *plan);
    if (!plan)
        return CL_OUT_OF_HOST_MEMORY;
    *plan = (mcl_resize_plan){.rt = rt, .desc = *desc, .tuning = *tuning};
    plan->out_of_order = properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
    MCL_TRY(complete_desc(rt, tuning, &plan->desc));
    MCL_TRY(mcl_resize_make_passes(plan));
    *created = plan;
    return CL_SUCCESS;
}

cl_int mcl_resize_plan_create_tuned(mcl_runtime *rt, const mcl_resize_desc *desc,
                                    const resize_tuning *tuning, mcl_resize_plan **plan) {
    mcl_runtime *nested;
    *plan = NULL;
    MCL_TRY(mcl_runtime_nest(rt, &nested));
    const cl_int status = create_in(nested, desc, tuning, plan);
    if (status != CL_SUCCESS)
        mcl_runtime_destroy(nested);
    return status;
}

cl_int mcl_resize_plan_create(mcl_runtime *rt, const mcl_resize_desc *desc,
                              mcl_resize_plan **plan) {
    return mcl_resize_plan_create_tuned(rt, desc, mcl_resize_tuning_for(&rt->device), plan);
}

void mcl_resize_plan_destroy(mcl_resize_plan *plan) {
    if (plan)
        mcl_runtime_destroy(plan->rt);
}

mcl_resize_memory mcl_resize_plan_memory(const mcl_resize_plan *plan) {
    return plan->desc.memory;
}

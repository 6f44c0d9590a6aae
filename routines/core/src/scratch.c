/* Device memory that a plan keeps from call to call. */
#include "state.h"

static bool same_kind(const mcl_scratch_desc *a, const mcl_scratch_desc *b) {
    return !a->width == !b->width &&
           a->format.image_channel_order == b->format.image_channel_order &&
           a->format.image_channel_data_type == b->format.image_channel_data_type;
}

/* Two shapes, one wide and one tall, share an image unless that wastes too much. */
static void cover_both(const mcl_device_info *device, const mcl_scratch_desc *old,
                       mcl_scratch_desc *desc) {
    const size_t width = mcl_size_max(desc->width, old->width);
    const size_t height = mcl_size_max(desc->height, old->height);
    const size_t both = mcl_size_mul(width, height);
    const size_t larger =
        mcl_size_max(mcl_size_mul(desc->width, desc->height), old->width * old->height);
    if (both / 4 <= larger &&
        mcl_size_mul(both, mcl_image_format_size(desc->format)) <= device->max_buffer_size) {
        desc->width = width;
        desc->height = height;
    }
}

cl_int mcl_scratch_reserve(mcl_runtime *rt, scratch_slot *slot, mcl_scratch_desc desc,
                           bool host_writes) {
    if (slot->mem && same_kind(&slot->desc, &desc) && slot->host_writes >= host_writes) {
        if (desc.size <= slot->desc.size && desc.width <= slot->desc.width &&
            desc.height <= slot->desc.height)
            return CL_SUCCESS;
        cover_both(&rt->device, &slot->desc, &desc);
    }
    mcl_scope_release(rt->scope, slot->mem); /* the driver keeps it for commands in flight */
    *slot = (scratch_slot){.desc = desc, .host_writes = host_writes};
    if (!desc.width) {
        const mcl_buffer_desc buffer = {.size = desc.size, .device_only = !host_writes};
        return mcl_buffer_create(rt, &buffer, &slot->mem);
    }
    /* Every driver has ordinary images, and may tile them as it likes. */
    const mcl_image_desc image = {
        .width = desc.width, .height = desc.height, .format = desc.format, .device_only = true};
    return mcl_image_create(rt, &image, &slot->mem);
}

#include "harness.h"

#include "stand_in.h"

#include <string.h>

#define GUARD 0xa5

typedef struct picture {
    size_t width, height, channels;
    bool image;
    cl_mem mem;
    size_t offset, pitch;
} picture;

/* A buffer ends with its last pixel, so that Oclgrind sees any access past that. */
static cl_int create(mcl_runtime *rt, picture *p) {
    if (p->image) {
        const mcl_image_desc desc = {
            .width = p->width, .height = p->height, .format = resize_image_format(p->channels)};
        return mcl_image_create(rt, &desc, &p->mem);
    }
    p->offset = p->height % 4 * resize_unit(p->channels);
    p->pitch = p->width * p->channels + p->height % 3 * resize_unit(p->channels);
    const size_t size = p->offset + (p->height - 1) * p->pitch + p->width * p->channels;
    return mcl_buffer_create(rt, &(mcl_buffer_desc){.size = size}, &p->mem);
}

static uint8_t *row_of(const picture *p, const mcl_mapping *mapping, size_t y) {
    return p->image ? mcl_mapping_row(mapping, y)
                    : (uint8_t *)mapping->data + p->offset + y * p->pitch;
}

static cl_int fill(mcl_runtime *rt, const picture *p, const uint8_t *pixels) {
    const size_t row = p->width * p->channels;
    mcl_mapping mapping;
    MCL_TRY(mcl_map(rt, p->mem, CL_MAP_WRITE_INVALIDATE_REGION, &mapping));
    memset(mapping.data, GUARD, mapping.size);
    for (size_t y = 0; pixels && y < p->height; y++)
        memcpy(row_of(p, &mapping, y), pixels + y * row, row);
    return mcl_unmap(rt, &mapping);
}

static cl_int fetch(mcl_runtime *rt, const picture *p, uint8_t *pixels) {
    const size_t row = p->width * p->channels;
    mcl_mapping mapping;
    MCL_TRY(mcl_map(rt, p->mem, CL_MAP_READ | CL_MAP_WRITE, &mapping));
    for (size_t y = 0; y < p->height; y++) {
        memcpy(pixels + y * row, row_of(p, &mapping, y), row);
        memset(row_of(p, &mapping, y), GUARD, row);
    }
    for (size_t i = 0; !p->image && i < mapping.size; i++)
        if (((const uint8_t *)mapping.data)[i] != GUARD)
            return MCL_FAIL(MCL_ERROR_WRONG_RESULT, "byte %zu, outside the picture, changed", i);
    return mcl_unmap(rt, &mapping);
}

cl_int harness_plan(mcl_runtime *rt, const mcl_resize_desc *desc, const char *device,
                    mcl_resize_plan **plan) {
    mcl_resize_desc untuned = *desc;
    untuned.no_tuning = true;
    MCL_TRY(stand_in_create(rt, device, &rt));
    MCL_TRY(mcl_resize_plan_create(rt, &untuned, plan));
    (*plan)->tuning.one_pass.busy_items = 0;
    return mcl_resize_plan_set_tuning(*plan, &(*plan)->tuning);
}

static cl_int scale_in(mcl_runtime *rt, mcl_resize_plan *plan, const mcl_resize_desc *desc,
                       const uint8_t *src, uint8_t *dst) {
    picture from = {.width = desc->src_width, .height = desc->src_height};
    picture to = {.width = desc->dst_width, .height = desc->dst_height};
    from.channels = to.channels = desc->channels;
    from.image = to.image = mcl_resize_plan_memory(plan) == MCL_RESIZE_IMAGES;
    MCL_TRY(create(rt, &from));
    MCL_TRY(create(rt, &to));
    MCL_TRY(fill(rt, &from, src));
    MCL_TRY(fill(rt, &to, NULL));
    const mcl_resize_args args = {.src = from.mem,
                                  .src_offset = from.offset,
                                  .src_row_pitch = from.pitch,
                                  .dst = to.mem,
                                  .dst_offset = to.offset,
                                  .dst_row_pitch = to.pitch,
                                  .src_width = from.width,
                                  .src_height = from.height,
                                  .dst_width = to.width,
                                  .dst_height = to.height};
    MCL_TRY(mcl_resize_enqueue(plan, &args));
    return fetch(rt, &to, dst);
}

cl_int harness_scale(mcl_resize_plan *plan, const mcl_resize_desc *desc, const uint8_t *src,
                     uint8_t *dst) {
    mcl_runtime *nested;
    MCL_TRY(mcl_runtime_nest(plan->base.rt, &nested));
    const cl_int status = scale_in(nested, plan, desc, src, dst);
    mcl_runtime_destroy(nested);
    return status;
}

static cl_int allocate(mcl_scope *scope, size_t width, size_t height, size_t channels,
                       mcl_pixels *pixels) {
    *pixels = (mcl_pixels){.width = width, .height = height, .channels = channels};
    pixels->row_pitch = width * channels;
    pixels->data = mcl_scope_alloc(scope, height, pixels->row_pitch);
    return pixels->data ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY;
}

cl_int harness_check(mcl_resize_plan *plan, size_t width, size_t height, size_t new_width,
                     size_t new_height) {
    mcl_scope *scope = plan->base.rt->scope;
    mcl_resize_desc desc = plan->desc;
    desc.src_width = width;
    desc.src_height = height;
    desc.dst_width = new_width;
    desc.dst_height = new_height;
    mcl_pixels src, dst;
    MCL_TRY(allocate(scope, width, height, desc.channels, &src));
    MCL_TRY(allocate(scope, new_width, new_height, desc.channels, &dst));
    /* A quarter of the bytes are 0 and a quarter 255, for ringing and for both ends of alpha. */
    uint32_t seed = (uint32_t)(src.width + dst.height);
    for (size_t i = 0; i < src.height * src.row_pitch; i++) {
        seed = seed * 1664525U + 1013904223U;
        const uint32_t value = seed >> 23;
        ((uint8_t *)src.data)[i] = (uint8_t)(value < 256 ? value : value % 2 * 255);
    }

    size_t checked;
    cl_int status = harness_scale(plan, &desc, src.data, dst.data);
    if (status == CL_SUCCESS)
        status = reference_check(scope, &desc, &src, &dst, &checked);
    if (status != CL_SUCCESS)
        mcl_error_set("%s, %zux%zu to %zux%zu, %zu channels, memory %d, row %s: %s",
                      mcl_resize_filter_name(desc.filter), src.width, src.height, dst.width,
                      dst.height, src.channels, (int)desc.memory,
                      mcl_device_family_name(plan->base.target.family), mcl_error_message());
    return status;
}

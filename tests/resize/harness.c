#include "harness.h"

#include <malicl/malicl.h>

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
        const mcl_image_desc desc = {.width = p->width,
                                     .height = p->height,
                                     .format = {p->channels == 1 ? CL_R : CL_RGBA, 0}};
        return mcl_image_create(rt, &desc, &p->mem);
    }
    p->offset = p->height % 4 * p->channels;
    p->pitch = (p->width + p->height % 3) * p->channels;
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

static cl_int scale_in(mcl_runtime *rt, const mcl_resize_desc *desc, const resize_tuning *tuning,
                       const uint8_t *src, uint8_t *dst) {
    mcl_resize_plan *plan;
    MCL_TRY(mcl_resize_plan_create_tuned(rt, desc, tuning, &plan));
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
                                  .dst_row_pitch = to.pitch};
    MCL_TRY(mcl_resize_enqueue(plan, &args));
    mcl_resize_plan_destroy(plan); /* with its work still in the queue */
    return fetch(rt, &to, dst);
}

cl_int harness_scale(mcl_runtime *rt, const mcl_resize_desc *desc, const char *tuning,
                     const uint8_t *src, uint8_t *dst) {
    const resize_tuning *named = tuning ? NULL : mcl_resize_tuning_for(&rt->device);
    for (size_t i = 0; tuning && mcl_resize_tuning_at(i); i++)
        if (strcmp(mcl_resize_tuning_at(i)->name, tuning) == 0)
            named = mcl_resize_tuning_at(i);
    if (!named)
        return MCL_FAIL(CL_INVALID_VALUE, "there is no tuning row %s", tuning);

    /* Small pictures are to get the tall strips and the slices that large ones do. */
    resize_tuning row = *named;
    row.one_pass.busy_items = 0;
    row.slice_reads = row.slice_reads ? 4000 : 0;
    mcl_runtime *nested;
    MCL_TRY(mcl_runtime_nest(rt, &nested));
    const cl_int status = scale_in(nested, desc, &row, src, dst);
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

cl_int harness_check(mcl_runtime *rt, const mcl_resize_desc *desc, const char *tuning) {
    mcl_pixels src, dst;
    MCL_TRY(allocate(rt->scope, desc->src_width, desc->src_height, desc->channels, &src));
    MCL_TRY(allocate(rt->scope, desc->dst_width, desc->dst_height, desc->channels, &dst));
    /* A quarter of the bytes are 0 and a quarter 255, for ringing and for both ends of alpha. */
    uint32_t seed = (uint32_t)(src.width + dst.height);
    for (size_t i = 0; i < src.height * src.row_pitch; i++) {
        seed = seed * 1664525U + 1013904223U;
        const uint32_t value = seed >> 23;
        ((uint8_t *)src.data)[i] = (uint8_t)(value < 256 ? value : value % 2 * 255);
    }

    size_t checked;
    mcl_resize_desc judged = *desc;
    judged.premultiplied |= desc->channels == 1;
    cl_int status = harness_scale(rt, desc, tuning, src.data, dst.data);
    if (status == CL_SUCCESS)
        status = reference_check(rt->scope, &judged, &src, &dst, &checked);
    if (status != CL_SUCCESS)
        mcl_error_set("%s, %zux%zu to %zux%zu, %zu channels, memory %d, row %s: %s",
                      mcl_resize_filter_name(desc->filter), src.width, src.height, dst.width,
                      dst.height, src.channels, (int)desc->memory, tuning ? tuning : "own",
                      mcl_error_message());
    return status;
}

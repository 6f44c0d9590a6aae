#include "renderer.h"

#include "mandelbrot.cl.h"

#include <math.h>
#include <stdio.h>

enum {
    PERTURBED_STEP_COST = 8 /* in steps of the direct kernel */
};

/* A Mali's slice is sized for about 100 ms on the smallest core of its kind, from that core's
 * arithmetic rate, with every pixel running to the limit. Panfrost ends a job at 500 ms.
 * Four lanes would spill on Midgard, and halve the occupancy of later Malis. */
renderer_shape renderer_shape_for(const mcl_device_info *device) {
    static const renderer_shape older_mali = {2, 12, {4, 16}, 5e7, 100000},
                                newer_mali = {2, 12, {4, 16}, 2e8, 100000},
                                other_gpu = {2, 24, {4, 32}, 2e8, VIEW_MAX_ITERATIONS},
                                cpu = {16, 12, {1, 8}, 4e8, VIEW_MAX_ITERATIONS};
    if (device->mali.arch != MCL_MALI_NONE)
        return device->mali.arch >= MCL_MALI_VALHALL ? newer_mali : older_mali;
    return device->type & CL_DEVICE_TYPE_CPU ? cpu : other_gpu;
}

/* The orbit of the centre, worked out in doubles and stored in floats. It stops where it escapes.
 */
static cl_int make_orbit(mcl_runtime *rt, const view *v, cl_mem *orbit, cl_int *last) {
    const mcl_buffer_desc desc = {.size = (v->iterations + 1) * sizeof(cl_float2),
                                  .access = CL_MEM_READ_ONLY};
    mcl_mapping mapping;
    MCL_TRY(mcl_buffer_create(rt, &desc, orbit));
    MCL_TRY(mcl_map(rt, *orbit, CL_MAP_WRITE_INVALIDATE_REGION, &mapping));
    cl_float2 *points = mapping.data;
    double x = 0, y = 0;
    for (*last = 0;; ++*last) {
        points[*last] = (cl_float2){{(float)x, (float)y}};
        if ((size_t)*last == v->iterations || x * x + y * y > VIEW_ESCAPE)
            return mcl_unmap(rt, &mapping);
        const double next_x = x * x - y * y + v->centre[0];
        y = 2 * x * y + v->centre[1];
        x = next_x;
    }
}

/* Slices are sized for the worst case. Timing the last slice says nothing of the next one: a row
 * that crosses the set can cost a thousand times more than the row above it. */
static mcl_launch_desc plan_launch(const mcl_runtime *rt, const view *v,
                                   const renderer_shape *shape) {
    const double steps_per_item = (double)shape->lanes *
                                  (double)(v->iterations + 2 * shape->burst) *
                                  (view_is_deep(v) ? PERTURBED_STEP_COST : 1);
    const double items = shape->steps_per_core * rt->device.compute_units / steps_per_item;
    return (mcl_launch_desc){
        .global = {mcl_size_div_up(v->size[0], shape->lanes), v->size[1]},
        .local = {shape->group[0], shape->group[1]},
        .guards_tail = true,
        .slice_items = (size_t)fmin(items + 1, 1e9),
    };
}

cl_int renderer_create(mcl_runtime *rt, const view *v, const renderer_shape *shape, renderer *r) {
    if (v->iterations > shape->max_iterations)
        return MCL_FAIL(MCL_ERROR_TOO_LARGE,
                        "more than %zu iterations could run past this GPU's job time-out",
                        shape->max_iterations);
    r->launch = plan_launch(rt, v, shape);
    r->row_pitch = r->launch.global[0] * shape->lanes * sizeof(cl_uchar4);
    const mcl_buffer_desc pixels = {.size = mcl_size_mul(r->row_pitch, v->size[1]),
                                    .access = CL_MEM_WRITE_ONLY};
    MCL_TRY(mcl_buffer_create(rt, &pixels, &r->pixels));

    char options[64]; /* -w, or a CPU's compiler warns about passing wide vectors to functions */
    snprintf(options, sizeof options, "-w -DLANES=%zu -DBURST=%zu", shape->lanes, shape->burst);
    const mcl_kernel_desc kernel = {.source = mandelbrot_cl,
                                    .name = view_is_deep(v) ? "perturbed" : "direct",
                                    .options = options};
    MCL_TRY(mcl_kernel_create(rt, &kernel, &r->kernel));

    r->args[0] = mcl_arg_mem(r->pixels);
    r->args[1] = mcl_arg_uint((cl_uint)r->launch.global[0]);
    r->args[2] = mcl_arg_int((cl_int)v->size[0]);
    r->args[3] = mcl_arg_int((cl_int)v->size[1]);
    r->args[4] = mcl_arg_float((float)view_step(v));
    r->args[5] = mcl_arg_int((cl_int)v->iterations);
    if (view_is_deep(v)) {
        cl_mem orbit;
        cl_int last;
        MCL_TRY(make_orbit(rt, v, &orbit, &last));
        r->args[6] = mcl_arg_mem(orbit);
        r->args[7] = mcl_arg_int(last);
    } else {
        r->args[6] = mcl_arg_float((float)v->centre[0]);
        r->args[7] = mcl_arg_float((float)v->centre[1]);
    }
    return CL_SUCCESS;
}

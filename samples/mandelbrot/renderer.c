#include "renderer.h"

#include "mandelbrot.cl.h"

#include <math.h>
#include <stdio.h>

enum {
    DIRECT_STEP_FLOPS = 10, /* four multiply-adds, and a share of the tests for escape */
    PERTURBED_STEP_FLOPS = 80,
    /* A job cannot be shorter than one work-group. That may take this many budgets, which is still
     * well under the time at which Panfrost ends a job. */
    MOST_BUDGETS = 3
};

/* Where jobs do not time out, a slice still holds no more than this for each compute unit, so that
 * the progress bar moves. */
#define PROGRESS_FLOPS 4e9

/* Four lanes would spill on Midgard, and halve the occupancy of later Malis. */
renderer_shape renderer_shape_for(const mcl_device_info *device) {
    static const renderer_shape shapes[MCL_FAMILY_COUNT] = {
        [MCL_FAMILY_MIDGARD] = {2, 12, {4, 16}}, [MCL_FAMILY_BIFROST] = {2, 12, {4, 16}},
        [MCL_FAMILY_VALHALL] = {2, 12, {4, 16}}, [MCL_FAMILY_DISCRETE] = {2, 24, {4, 32}},
        [MCL_FAMILY_CPU] = {16, 12, {1, 8}},
    };
    return shapes[mcl_device_family_of(device)];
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
static cl_int plan_launch(const mcl_device_info *device, const view *v, const renderer_shape *shape,
                          mcl_launch_desc *launch) {
    const double budget = mcl_budget_flops(device, 0), units = fmax(device->compute_units, 1);
    const double step_flops =
        (double)shape->lanes * (view_is_deep(v) ? PERTURBED_STEP_FLOPS : DIRECT_STEP_FLOPS);
    const double group_items = (double)(shape->group[0] * shape->group[1]);
    const double most_iterations = MOST_BUDGETS * budget / units / (group_items * step_flops);
    if ((double)v->iterations > most_iterations)
        return MCL_FAIL(
            MCL_ERROR_TOO_LARGE,
            "at this zoom, more than %.0f iterations could run past this GPU's job time-out",
            floor(most_iterations));

    const double item_flops = step_flops * (double)(v->iterations + 2 * shape->burst);
    const double items = fmin(budget, PROGRESS_FLOPS * units) / item_flops;
    *launch = (mcl_launch_desc){
        .global = {mcl_size_div_up(v->size[0], shape->lanes), v->size[1]},
        .local = {shape->group[0], shape->group[1]},
        .guards_tail = true,
        .slice_items = (size_t)fmin(items + 1, 1e9),
    };
    return CL_SUCCESS;
}

cl_int renderer_create(mcl_runtime *rt, const view *v, const renderer_shape *shape, renderer *r) {
    MCL_TRY(plan_launch(&rt->device, v, shape, &r->launch));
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

/* The mandelbrot sample's kernel beside a textbook one, on the same views, both verified. */
#include "reference.h"
#include "renderer.h"
#include "sample.h"
#include "textbook.cl.h"

#include <math.h>

typedef struct named_view {
    const char *name;
    double x, y, zoom;
    size_t iterations;
} named_view;

static const named_view views[] = {
    {"whole set", -0.6, 0, 1, 1000},
    {"seahorse valley", -0.7453, 0.1127, 150, 2000},
    {"small copy", -1.7685, 0, 50, 2000},
    {"spiral", -0.77568377, 0.13646737, 400, 2000}, /* all outside: no short cut applies */
};

/* The peer gets the fastest of these. Zeros leave the choice to the library. */
static const size_t textbook_groups[][2] = {{0, 0}, {8, 8}, {16, 16}};

static size_t size[2] = {1920, 1080};
static size_t lanes, burst, group[2];

static cl_int verify(mcl_runtime *rt, const view *v, cl_mem pixels, size_t row_pitch) {
    mcl_mapping mapping;
    reference_tally tally;
    MCL_TRY(mcl_map(rt, pixels, CL_MAP_READ, &mapping));
    MCL_TRY(reference_check(v, mapping.data, row_pitch, &tally));
    return mcl_unmap(rt, &mapping);
}

/* It is sliced into the same number of pixels as the sample's kernel. */
static cl_int time_textbook(sample *s, const view *v, size_t slice_pixels, double *best_ms) {
    const mcl_buffer_desc desc = {.size = size[0] * size[1] * sizeof(cl_uchar4)};
    cl_kernel kernel;
    cl_mem pixels;
    mcl_group_limits limits;
    MCL_TRY(mcl_buffer_create(s->rt, &desc, &pixels));
    MCL_TRY(mcl_kernel_create(s->rt, &(mcl_kernel_desc){.source = textbook_cl, .name = "textbook"},
                              &kernel));
    MCL_TRY(mcl_group_limits_query(&s->rt->device, kernel, &limits));
    *best_ms = INFINITY;
    for (size_t i = 0; i < sizeof textbook_groups / sizeof *textbook_groups; i++) {
        const mcl_launch_desc launch = {.global = {size[0], size[1]},
                                        .local = {textbook_groups[i][0], textbook_groups[i][1]},
                                        .guards_tail = true,
                                        .slice_items = slice_pixels};
        if (launch.local[0] * launch.local[1] > limits.max_items)
            continue;
        double ms;
        MCL_TRY(sample_launch(
            s, &ms, kernel, &launch,
            MCL_ARGS(mcl_arg_mem(pixels), mcl_arg_int((cl_int)size[0]),
                     mcl_arg_int((cl_int)size[1]), mcl_arg_float((float)view_step(v)),
                     mcl_arg_int((cl_int)v->iterations), mcl_arg_float((float)v->centre[0]),
                     mcl_arg_float((float)v->centre[1]))));
        *best_ms = fmin(*best_ms, ms);
    }
    MCL_TRY(verify(s->rt, v, pixels, size[0] * sizeof(cl_uchar4)));
    mcl_scope_release(s->rt->scope, pixels);
    return CL_SUCCESS;
}

static cl_int compare(sample *s, const named_view *named, const renderer_shape *shape) {
    view v = {{size[0], size[1]}, {named->x, named->y}, named->zoom, named->iterations};
    while (view_is_deep(&v)) /* in a large picture; the textbook kernel could not draw that */
        v.zoom /= 2;
    renderer r;
    double ms, textbook_ms;
    MCL_TRY(renderer_create(s->rt, &v, shape, &r));
    MCL_TRY(sample_launch(s, &ms, r.kernel, &r.launch, r.args, RENDERER_ARG_COUNT));
    MCL_TRY(verify(s->rt, &v, r.pixels, r.row_pitch));
    mcl_scope_release(s->rt->scope, r.pixels);
    MCL_TRY(time_textbook(s, &v, mcl_size_mul(r.launch.slice_items, shape->lanes), &textbook_ms));

    report_row(s->out);
    report_text(s->out, "view", "%s", named->name);
    report_number(s->out, "malicl_ms", ms);
    report_number(s->out, "textbook_ms", textbook_ms);
    report_number(s->out, "speedup", textbook_ms / ms);
    s->kernel_ms += ms;
    return CL_SUCCESS;
}

static cl_int run(sample *s, void *settings) {
    (void)settings;
    renderer_shape shape = renderer_shape_for(&s->rt->device);
    shape.lanes = lanes ? lanes : shape.lanes;
    shape.burst = burst ? burst : shape.burst;
    for (int i = 0; i < 2; i++)
        shape.group[i] = group[i] ? group[i] : shape.group[i];

    report_text(s->out, "size", "%zux%zu", size[0], size[1]);
    report_list_begin(s->out, "results");
    for (size_t i = 0; i < sizeof views / sizeof *views; i++)
        MCL_TRY(compare(s, &views[i], &shape));
    return CL_SUCCESS;
}

static cl_int check(void *settings) {
    (void)settings;
    if (lanes == 1 || lanes > 16 || (lanes & (lanes - 1)))
        return MCL_FAIL(SAMPLE_BAD_USAGE, "--lanes takes 2, 4, 8 or 16");
    if (burst > 256)
        return MCL_FAIL(SAMPLE_BAD_USAGE, "--burst takes at most 256");
    if (size[0] > 16384 || size[1] > 16384)
        return MCL_FAIL(SAMPLE_BAD_USAGE, "--size takes at most 16384x16384");
    return CL_SUCCESS;
}

int main(int argc, char **argv) {
    const option_row options[] = {
        {"--size", "WxH", option_extent, size, "pixels (default: 1920x1080)"},
        {"--lanes", "N", option_positive, &lanes, "try this many pixels in a work-item"},
        {"--burst", "N", option_positive, &burst, "try this many steps between tests"},
        {"--group", "WxH", option_extent, group, "try this work-group size"},
        {0},
    };
    const sample_desc desc = {
        .name = "mandelbrot",
        .summary = "Times the mandelbrot sample's kernel beside a textbook one.",
        .options = options,
        .repeat = 3,
        .check = check,
        .run = run,
    };
    return sample_main(argc, argv, &desc);
}

/* Draws the Mandelbrot set: a long computation, in slices that keep a Mali responsive. */
#include "reference.h"
#include "renderer.h"
#include "sample.h"

#include <malicl/imageio.h>
#include <math.h>

typedef struct settings {
    view view;
    const char *output;
} settings;

static cl_int option_point(const char *text, void *value) {
    if (option_read_numbers(text, value, 2) != CL_SUCCESS)
        return MCL_FAIL(SAMPLE_BAD_USAGE, "a point such as -0.75,0.1");
    return CL_SUCCESS;
}

static cl_int check(void *user) {
    settings *set = user;
    view *v = &set->view;
    MCL_TRY(mcl_picture_check_output(set->output, v->size[0], v->size[1]));
    if (v->zoom <= 0)
        return MCL_FAIL(SAMPLE_BAD_USAGE, "--zoom takes a number above 0");
    if (v->zoom > view_max_zoom(v))
        return MCL_FAIL(SAMPLE_BAD_USAGE,
                        "a zoom of %g is past the precision: at %zux%zu the limit is about %.2g",
                        v->zoom, v->size[0], v->size[1], view_max_zoom(v));
    if (v->iterations > VIEW_MAX_ITERATIONS)
        return MCL_FAIL(SAMPLE_BAD_USAGE, "--iterations takes at most %d", VIEW_MAX_ITERATIONS);
    if (v->iterations == 0) /* finer detail takes longer to escape */
        v->iterations = (size_t)(1000 + 500 * log10(fmax(v->zoom, 1)));
    return CL_SUCCESS;
}

/* The launch is cut into slices (see renderer.c), and the bar moves after each. */
static cl_int draw(sample *s, renderer *r) {
    r->launch.progress = report_progress;
    r->launch.progress_user = s->out;
    r->launch.kernel_ms = &s->kernel_ms;
    MCL_TRY(mcl_launch(s->rt, r->kernel, &r->launch, r->args, RENDERER_ARG_COUNT));
    if (s->repeat == 1 && s->kernel_ms > 250)
        return CL_SUCCESS; /* long enough to have warmed up, and too long to wait for again */
    return sample_launch(s, &s->kernel_ms, r->kernel, &r->launch, r->args, RENDERER_ARG_COUNT);
}

static cl_int run(sample *s, void *user) {
    const settings *set = user;
    const view *v = &set->view;
    report_count(s->out, "width", v->size[0]);
    report_count(s->out, "height", v->size[1]);
    report_count(s->out, "iterations", v->iterations);
    report_text(s->out, "kernel", "%s", view_is_deep(v) ? "perturbed" : "direct");

    const renderer_shape shape = renderer_shape_for(&s->rt->device);
    renderer r;
    MCL_TRY(renderer_create(s->rt, v, &shape, &r));
    MCL_TRY(draw(s, &r));

    /* The file is written from the kernel's own buffer, with no copy between. */
    mcl_mapping mapping;
    reference_tally tally;
    MCL_TRY(mcl_map(s->rt, r.pixels, CL_MAP_READ, &mapping));
    MCL_TRY(reference_check(v, mapping.data, r.row_pitch, &tally));
    const mcl_pixels pixels = {
        .data = mapping.data, .width = v->size[0], .height = v->size[1], .row_pitch = r.row_pitch};
    MCL_TRY(mcl_picture_write(set->output, &pixels, NULL));

    report_count(s->out, "pixels_checked", tally.checked);
    report_count(s->out, "pixels_matching", tally.matching);
    report_text(s->out, "output", "%s", set->output);
    return mcl_unmap(s->rt, &mapping);
}

int main(int argc, char **argv) {
    settings set = {{.size = {1920, 1080}, .centre = {-0.6, 0}, .zoom = 1}, "mandelbrot.png"};
    const option_row options[] = {
        {"-o, --output", "OUTPUT", option_text, &set.output,
         "a .png, .jpg or .bmp file (default: mandelbrot.png)"},
        {"--size", "WxH", option_extent, set.view.size, "pixels (default: 1920x1080)"},
        {"--center", "X,Y", option_point, set.view.centre, "the middle (default: -0.6,0)"},
        {"--zoom", "F", option_number, &set.view.zoom, "magnification; 1 shows the whole set"},
        {"--iterations", "N", option_positive, &set.view.iterations,
         "the limit (default: 1000, and 500 more for each tenfold zoom)"},
        {0},
    };
    const sample_desc desc = {
        .name = "mandelbrot",
        .summary = "Draws the Mandelbrot set, to deep zooms, with float arithmetic alone.",
        .options = options,
        .repeat = 1,
        .settings = &set,
        .check = check,
        .run = run,
    };
    return sample_main(argc, argv, &desc);
}

#include "compare.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct arg_comparison {
    mcl_runtime *rt;
    mcl_comparison *all;
    const mcl_capture_arg *arg;
    size_t index;
    uint8_t *captured; /* a slab; allocated for the first, which is the largest */
} arg_comparison;

static mcl_element find_element(mcl_runtime *rt, const mcl_capture *capture,
                                const mcl_capture_arg *arg, const char *chosen) {
    if (arg->kind == MCL_CAPTURE_ARG_IMAGE)
        return mcl_element_of_image(arg->image.format);
    mcl_element element = mcl_element_of_name(arg->type);
    if (element.class == MCL_ELEMENT_UNKNOWN && capture->source)
        element = mcl_element_of_typedef(rt, capture->source, capture->options, arg->type);
    /* A pointer to bytes may be to anything: OpenCV passes every picture as uchar *. */
    return element.size == 1 && chosen ? mcl_element_of_name(chosen) : element;
}

mcl_element mcl_compare_element(mcl_runtime *rt, const mcl_comparison *comparison, size_t index) {
    mcl_element *known = &comparison->elements[index];
    if (known->size == 0)
        *known = find_element(rt, comparison->capture, &comparison->capture->args[index],
                              comparison->desc->element_type);
    return *known;
}

static void describe_place(const arg_comparison *job, mcl_element element, size_t offset,
                           char *text, size_t size) {
    const mcl_capture_arg *arg = job->arg;
    if (arg->kind == MCL_CAPTURE_ARG_IMAGE) {
        const size_t pixel = mcl_image_format_size(arg->image.format);
        const size_t in_row = offset % arg->image.row_pitch;
        snprintf(text, size, "pixel (%zu, %zu), %s %zu", in_row / pixel,
                 offset / arg->image.row_pitch, element.class ? "channel" : "byte",
                 in_row % pixel / element.size);
    } else if (element.lanes > 1) {
        const size_t lanes = element.lanes == 3 ? 4 : element.lanes, lane = offset / element.size;
        snprintf(text, size, "element %zu, lane %zu", lane / lanes, lane % lanes);
    } else {
        snprintf(text, size, "%s %zu", element.class ? "element" : "byte", offset / element.size);
    }
}

static void count_difference(const arg_comparison *job, mcl_element element, size_t offset,
                             const void *captured, const void *replayed) {
    mcl_replay_report *report = job->all->report;
    if (report->differences++ > 0)
        return;
    report->first_arg = job->index;
    report->first_offset = offset;
    char place[96];
    describe_place(job, element, offset, place, sizeof place);
    const char *name = job->arg->name;
    snprintf(job->all->first, sizeof job->all->first,
             "argument %zu%s%.128s%s, %s: %s %s, replayed %s", job->index, *name ? " (" : "", name,
             *name ? ")" : "", place,
             job->all->expected ? "with the outputs altered beforehand, expected" : "captured",
             mcl_element_print(element, captured).text, mcl_element_print(element, replayed).text);
}

/* For reals whose bits differ. */
static bool within_tolerance(mcl_comparison *all, double captured, double replayed) {
    const mcl_replay_desc *desc = all->desc;
    const bool tolerant = desc->tolerance > 0 || desc->absolute_tolerance > 0;
    if (isnan(captured) && isnan(replayed))
        return tolerant;
    const bool finite = isfinite(captured) && isfinite(replayed);
    const double error = finite ? fabs(replayed - captured) : INFINITY;
    mcl_replay_report *report = all->report;
    report->max_absolute_error = fmax(report->max_absolute_error, error);
    if (captured != 0)
        report->max_relative_error =
            fmax(report->max_relative_error, finite ? error / fabs(captured) : INFINITY);
    return tolerant && finite &&
           error <= desc->absolute_tolerance + desc->tolerance * fabs(captured);
}

static cl_int compare_slab(void *user, size_t at, void *data, size_t size) {
    arg_comparison *job = user;
    if (!job->captured)
        job->captured = mcl_scope_alloc(job->rt->scope, size, 1);
    if (!job->captured)
        return CL_OUT_OF_HOST_MEMORY;
    const uint8_t *expected = job->all->expected ? job->all->expected[job->arg->block] : NULL;
    if (expected)
        memcpy(job->captured, expected + job->arg->offset + at, size);
    else
        MCL_TRY(mcl_capture_read(job->all->capture, job->arg->block, MCL_CAPTURE_AFTER,
                                 job->arg->offset + at, size, job->captured));
    if (memcmp(job->captured, data, size) == 0)
        return CL_SUCCESS;

    mcl_element element = mcl_compare_element(job->rt, job->all, job->index);
    for (size_t i = 0; i < size; i += element.size) {
        const uint8_t *captured = job->captured + i, *replayed = (uint8_t *)data + i;
        if (size - i < element.size) /* a buffer need not end on a whole element */
            element = mcl_element_of_name("");
        const bool padding = element.lanes == 3 && (at + i) / element.size % 4 == 3;
        if (padding || memcmp(captured, replayed, element.size) == 0)
            continue;
        if (!mcl_element_is_real(element) ||
            !within_tolerance(job->all, mcl_element_value(element, captured),
                              mcl_element_value(element, replayed)))
            count_difference(job, element, at + i, captured, replayed);
    }
    return CL_SUCCESS;
}

cl_int mcl_compare_arg(mcl_runtime *rt, mcl_comparison *comparison, size_t index,
                       const mcl_region *region) {
    arg_comparison job = {
        .all = comparison, .arg = &comparison->capture->args[index], .index = index};
    MCL_TRY(mcl_runtime_nest(rt, &job.rt));
    const cl_int status = mcl_region_read(job.rt, region, compare_slab, &job);
    mcl_runtime_destroy(job.rt);
    return status;
}

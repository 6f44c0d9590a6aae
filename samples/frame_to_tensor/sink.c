#define _GNU_SOURCE
#include "sink.h"

#include <errno.h>
#include <libgen.h>
#include <malicl/half.h>
#include <malicl/imageio.h>
#include <math.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

enum {
    GAP = 8 /* white pixels between the entries of the tour's picture */
};

static size_t entries_shown(const settings *o) {
    return o->tour ? o->crop_count : 1;
}

static cl_int open_picture(mcl_scope *scope, sink *to) {
    const settings *o = to->settings;
    const size_t width = entries_shown(o) * (o->size[0] + GAP) - GAP, height = o->size[1];
    if (mcl_picture_check_output(o->output, width, height) != CL_SUCCESS)
        return MCL_FAIL(SAMPLE_BAD_USAGE, "%s; for tensors, give OUT.npy or -",
                        mcl_error_message());
    /* The picture is written last, which is too late to learn that it has nowhere to go. */
    if (access(o->output, F_OK) != 0 && access(dirname(strdupa(o->output)), W_OK) != 0)
        return MCL_FAIL(MCL_ERROR_IO, "cannot write %s: %s", o->output, strerror(errno));
    to->picture = (mcl_pixels){
        .data = mcl_scope_alloc(scope, width * height, 4), .width = width, .height = height};
    if (!to->picture.data)
        return CL_OUT_OF_HOST_MEMORY;
    memset(to->picture.data, 255, width * height * 4);
    return CL_SUCCESS;
}

cl_int sink_open(mcl_scope *scope, const settings *o, sink *to) {
    static const npy_type types[] = {
        [MCL_FRAME_F32] = NPY_F32, [MCL_FRAME_F16] = NPY_F16, [MCL_FRAME_U8] = NPY_U8};
    const npy_type type = types[o->plan.type];
    const npy_array nchw = {type, 4, {o->crop_count, 3, o->size[1], o->size[0]}, false};
    const npy_array nhwc = {type, 4, {o->crop_count, o->size[1], o->size[0], 3}, false};
    const char *extension = o->output ? strrchr(o->output, '.') : NULL;
    *to = (sink){.settings = o,
                 .batch = o->plan.layout == MCL_FRAME_NCHW ? nchw : nhwc,
                 .is_npy = extension && strcasecmp(extension, ".npy") == 0};
    return o->output && !o->raw_output && !to->is_npy ? open_picture(scope, to) : CL_SUCCESS;
}

/* Turns value number `index` of a batch, which is of `colour`, back into a level. */
static uint8_t level_of(const mcl_frame_plan_desc *plan, const void *batch, size_t index,
                        size_t colour) {
    if (plan->type == MCL_FRAME_U8)
        return ((const uint8_t *)batch)[index];
    const float value = plan->type == MCL_FRAME_F16
                            ? mcl_half_to_float(((const cl_half *)batch)[index])
                            : ((const float *)batch)[index];
    const float level = 255 * (value * plan->std[colour] + plan->mean[colour]);
    return (uint8_t)lrintf(fminf(fmaxf(level, 0), 255));
}

static void draw_entry(sink *to, const void *batch, size_t entry) {
    const settings *o = to->settings;
    const size_t width = o->size[0], pixels = width * o->size[1];
    for (size_t i = 0; i < pixels; i++) {
        const size_t x = entry * (width + GAP) + i % width, y = i / width;
        uint8_t *rgba = (uint8_t *)to->picture.data + 4 * (y * to->picture.width + x);
        for (size_t channel = 0; channel < 3; channel++) {
            const size_t colour = o->bgr ? 2 - channel : channel;
            const size_t at =
                o->plan.layout == MCL_FRAME_NCHW ? channel * pixels + i : 3 * i + channel;
            rgba[colour] = level_of(&o->plan, batch, 3 * pixels * entry + at, colour);
        }
    }
}

cl_int sink_write(sink *to, const void *batch) {
    const settings *o = to->settings;
    for (size_t i = 0; to->picture.data && to->entries == 0 && i < entries_shown(o); i++)
        draw_entry(to, batch, i);
    to->entries += o->crop_count;
    if (to->is_npy)
        return npy_append(to->npy, batch, o->crop_count);
    if (o->raw_output &&
        (fwrite(batch, npy_bytes(&to->batch), 1, o->raw_output) != 1 || fflush(o->raw_output) != 0))
        return MCL_FAIL(MCL_ERROR_IO, "cannot write to standard output: %s", strerror(errno));
    return CL_SUCCESS;
}

static cl_int produce_npy(npy_stream *npy, void *user) {
    sink *to = user;
    to->npy = npy;
    return to->produce(to->user);
}

cl_int sink_collect(sink *to, cl_int (*produce)(void *user), void *user) {
    to->produce = produce;
    to->user = user;
    if (to->is_npy)
        return npy_write_stream(to->settings->output, &to->batch, produce_npy, to);
    MCL_TRY(produce(user));
    return to->picture.data ? mcl_picture_write(to->settings->output, &to->picture, NULL)
                            : CL_SUCCESS;
}

void sink_report(const sink *to, report *out) {
    const size_t *shape = to->batch.shape;
    report_text(out, "tensor", "%llux%zux%zux%zu %s", (unsigned long long)to->entries, shape[1],
                shape[2], shape[3], npy_type_name(to->batch.type));
    if (to->settings->output)
        report_text(out, "output", "%s", to->settings->output);
}

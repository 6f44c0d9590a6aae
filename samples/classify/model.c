#include "model.h"

#include "shapes.h"

#include <math.h>
#include <string.h>

enum {
    DEFAULT_SIDE = 224
};

static cl_int refuse(const model *m, const char *why) {
    return MCL_FAIL(MCL_ERROR_BAD_DATA,
                    "%s is no classifier of pictures: %s. `malicl run` runs any model.", m->name,
                    why);
}

static cl_int count_classes(model *m, const mcl_net_port *output) {
    bool known = output->rank >= 0;
    m->score_type = output->type;
    m->score_count = 1;
    for (int i = 0; i < output->rank; i++) {
        const int64_t size = output->shape[i];
        if (size == 0 || (size > 1 && m->score_count > 1))
            return refuse(m, "its output is not one list of scores");
        m->score_count = size > 1 ? (size_t)size : m->score_count;
        known &= size > 0;
    }
    m->class_count = mcl_size_max(m->score_count, 2);
    return known && m->labels.names ? labels_check(&m->labels, m->class_count) : CL_SUCCESS;
}

static bool counts_channels(int64_t size) {
    return size == 1 || size == 3;
}

/* `declared` is -1 for an open size. */
static cl_int choose_side(const model *m, int64_t declared, size_t asked, size_t *side) {
    if (declared == 0 || declared > MCL_FRAME_MAX_SIDE)
        return refuse(m, "its input has no picture's size");
    *side = declared > 0 ? (size_t)declared : asked ? asked : DEFAULT_SIDE;
    if (asked && asked != *side)
        return USAGE("--size asks for a side of %zu, where %s takes only %zu", asked, m->name,
                     *side);
    return CL_SUCCESS;
}

static cl_int choose_input(model *m, const mcl_net_port *port, const settings *o) {
    static const int64_t all_open[] = {-1, -1, -1, -1};
    const int64_t *shape = port->rank < 0 ? all_open : port->shape;
    const bool nhwc = !counts_channels(shape[1]) && counts_channels(shape[3]);
    const size_t channel_axis = nhwc ? 3 : 1, row_axis = nhwc ? 1 : 2;
    const int64_t channels = shape[channel_axis] < 0 ? 3 : shape[channel_axis];
    if ((port->rank >= 0 && port->rank != 4) || !counts_channels(channels))
        return refuse(m, "its input is not NCHW or NHWC, with 1 or 3 channels");
    if (shape[0] > 1)
        return MCL_FAIL(
            MCL_ERROR_BAD_DATA,
            "%s takes %lld pictures at once: export it with a batch of 1, or an open one", m->name,
            (long long)shape[0]);
    MCL_TRY(choose_side(m, shape[row_axis + 1], o->size[0], &m->width));
    MCL_TRY(choose_side(m, shape[row_axis], o->size[1], &m->height));

    if (nhwc && channels == 3 && m->height <= 4) /* `pixels` would take the rows for channels */
        return refuse(m, "its input is NHWC with under 5 rows");

    /* Grey has one element for each pixel, which is the model's own layout in either order. */
    m->input = (mcl_net_input){.rank = 4, .shape = {1}, .pixels = channels == 3};
    m->input.shape[channel_axis] = (size_t)channels;
    m->input.shape[row_axis] = m->height;
    m->input.shape[row_axis + 1] = m->width;
    return CL_SUCCESS;
}

static bool is_grey(const frame_input_colour *colour) {
    return colour->rgb[0] == colour->rgb[1] && colour->rgb[0] == colour->rgb[2];
}

static cl_int choose_conversion(model *m, const mcl_net_port *port, const settings *o) {
    /* ImageNet's, for red, green, blue, and their average. */
    static const float means[] = {0.485F, 0.456F, 0.406F, 0.449F};
    static const float deviations[] = {0.229F, 0.224F, 0.225F, 0.226F};
    const bool grey = !m->input.pixels, levels = port->type == MCL_U8;
    if (grey && (o->bgr || !is_grey(&o->mean) || !is_grey(&o->std)))
        return USAGE("%s takes grey, so give one number for --mean and --std, and no --bgr",
                     m->name);
    if (levels && (o->mean.given || o->std.given))
        return USAGE("%s takes plain bytes, so it needs no --mean or --std", m->name);

    mcl_frame_plan_desc *to = &m->conversion;
    to->filter = o->filter;
    to->layout = MCL_FRAME_NHWC;
    to->output = grey ? MCL_FRAME_TO_GREY : o->bgr ? MCL_FRAME_TO_BGRA : MCL_FRAME_TO_RGBA;
    for (size_t c = 0; c < 3 && !(levels && grey); c++) {
        const size_t usual = grey ? 3 : c;
        to->mean[c] = levels ? 0 : o->mean.given ? o->mean.rgb[c] : means[usual];
        to->std[c] = levels ? 1 / 255.0F : o->std.given ? o->std.rgb[c] : deviations[usual];
    }
    return CL_SUCCESS;
}

cl_int model_inspect(mcl_scope *scope, const mcl_net_info *info, const settings *o, model *m) {
    *m = (model){.name = o->model ? o->model : "the built-in network", .info = info};
    if (info->warning)
        fprintf(stderr, "classify: %s\n", info->warning);
    if (info->input_count != 1 || info->output_count != 1)
        return refuse(m, "it does not have one input and one output");
    MCL_TRY(choose_input(m, info->inputs, o));
    if (o->labels)
        MCL_TRY(labels_read(scope, o->labels, &m->labels));
    else if (!o->model)
        m->labels = (labels){m->name, shape_names, SHAPE_COUNT};
    MCL_TRY(count_classes(m, info->outputs));
    return choose_conversion(m, info->inputs, o);
}

cl_int model_count_classes(const mcl_net_tensor *output, model *m) {
    mcl_net_port planned = {.type = output->type, .rank = output->rank};
    for (int i = 0; i < output->rank; i++)
        planned.shape[i] = (int64_t)output->shape[i];
    return count_classes(m, &planned);
}

cl_int model_choose_crop(const model *m, const settings *o, const frame_input *input,
                         mcl_frame_crop *crop) {
    mcl_frame_placement covering;
    *crop = (mcl_frame_crop){.fit = MCL_FRAME_CENTRE_CROP};
    memcpy(crop->pixel_shape, input->pixel_shape, sizeof crop->pixel_shape);
    MCL_TRY(mcl_frame_place(input->layout.width, input->layout.height, crop, m->width, m->height,
                            &covering));
    const mcl_frame_box box = covering.box;
    const double least = fmin(box.right - box.left, box.bottom - box.top);
    if (o->short_side && (double)o->short_side < least)
        return USAGE("--short-side must be at least %.0f, to cover the model's input", least);
    crop->short_side = o->short_side ? o->short_side : (size_t)lround(least * 256 / 224);
    return CL_SUCCESS;
}

/* Scales a picture file. It is decoded straight into memory that the GPU reads, and the result is
 * encoded straight from memory that the GPU wrote. */
#include "chart.png.h"
#include "reference.h"
#include "sample.h"

#include <math.h>

static const char *output = "image_scaling.png";
static size_t size[2];
static double scale;
static mcl_resize_filter filter = MCL_RESIZE_BILINEAR;

/* A picture on the device, and the host's view of it while it is mapped. */
typedef struct surface {
    cl_mem mem;
    mcl_mapping mapping;
    mcl_pixels pixels;
} surface;

static cl_int create_surface(mcl_runtime *rt, bool image, cl_mem_flags access, surface *s) {
    const mcl_pixels *p = &s->pixels;
    if (!image) {
        const mcl_buffer_desc desc = {.size = p->width * p->height * p->channels, .access = access};
        return mcl_buffer_create(rt, &desc, &s->mem);
    }
    const mcl_image_desc desc = {.width = p->width,
                                 .height = p->height,
                                 .format = {p->channels == 1 ? CL_R : CL_RGBA, CL_UNORM_INT8},
                                 .access = access};
    return mcl_image_create(rt, &desc, &s->mem);
}

/* The driver pads an image's rows as it likes, and says how only when the image is mapped. */
static cl_int map_surface(mcl_runtime *rt, bool image, cl_map_flags flags, surface *s) {
    MCL_TRY(mcl_map(rt, s->mem, flags, &s->mapping));
    s->pixels.data = s->mapping.data;
    s->pixels.row_pitch = image ? s->mapping.row_pitch : s->pixels.width * s->pixels.channels;
    return CL_SUCCESS;
}

static size_t scaled(size_t side) {
    const double exact = (double)side * (scale > 0 ? scale : 0.5);
    return (size_t)fmin(fmax(round(exact), 1), UINT32_MAX);
}

typedef struct job {
    mcl_resize_plan *plan;
    mcl_resize_args args;
} job;

static cl_int enqueue(void *user) {
    job *j = user;
    return mcl_resize_enqueue(j->plan, &j->args);
}

static cl_int scale_picture(sample *s, const mcl_picture *picture, const mcl_resize_desc *desc) {
    /* The plan picks images or buffers, by the device and the sizes. */
    job j = {0};
    MCL_TRY(mcl_resize_plan_create(s->rt, desc, &j.plan));
    const bool images = mcl_resize_plan_memory(j.plan) == MCL_RESIZE_IMAGES;
    report_text(s->out, "memory", "%s", images ? "images" : "buffers");

    surface src = {.pixels = {.width = desc->src_width, .height = desc->src_height}};
    surface dst = {.pixels = {.width = desc->dst_width, .height = desc->dst_height}};
    src.pixels.channels = dst.pixels.channels = desc->channels;
    MCL_TRY(create_surface(s->rt, images, CL_MEM_READ_ONLY, &src));
    MCL_TRY(create_surface(s->rt, images, CL_MEM_WRITE_ONLY, &dst));

    MCL_TRY(map_surface(s->rt, images, CL_MAP_WRITE_INVALIDATE_REGION, &src));
    MCL_TRY(mcl_picture_decode(picture, &src.pixels));
    MCL_TRY(mcl_unmap(s->rt, &src.mapping));

    j.args = (mcl_resize_args){.src = src.mem, .dst = dst.mem};
    MCL_TRY(sample_time(s, &s->kernel_ms, enqueue, &j));

    /* The runtime unmaps these two when it is destroyed. */
    size_t checked;
    MCL_TRY(map_surface(s->rt, images, CL_MAP_READ, &src));
    MCL_TRY(map_surface(s->rt, images, CL_MAP_READ, &dst));
    MCL_TRY(reference_check(s->rt->scope, desc, &src.pixels, &dst.pixels, &checked));
    report_count(s->out, "pixels_checked", checked);
    return mcl_picture_write(output, &dst.pixels, &(mcl_picture_write_desc){.source = picture});
}

static cl_int run(sample *s, void *settings) {
    (void)settings;
    mcl_picture *picture;
    MCL_TRY(s->operand ? mcl_picture_open(s->rt->scope, s->operand, &picture)
                       : mcl_picture_open_memory(s->rt->scope, chart_png, sizeof chart_png - 1,
                                                 "the built-in chart", &picture));
    const mcl_resize_desc desc = {
        .src_width = picture->width,
        .src_height = picture->height,
        .dst_width = size[0] ? size[0] : scaled(picture->width),
        .dst_height = size[1] ? size[1] : scaled(picture->height),
        .channels = picture->grey && !picture->alpha ? 1 : 4,
        .filter = filter,
        .premultiplied = !picture->alpha, /* an opaque picture is, trivially */
    };
    MCL_TRY(mcl_picture_check_output(output, desc.dst_width, desc.dst_height));

    report_text(s->out, "input_size", "%zux%zu", desc.src_width, desc.src_height);
    report_text(s->out, "output_size", "%zux%zu", desc.dst_width, desc.dst_height);
    report_count(s->out, "channels", desc.channels);
    report_text(s->out, "filter", "%s", mcl_resize_filter_name(filter));
    MCL_TRY(scale_picture(s, picture, &desc));
    report_text(s->out, "output", "%s", output);
    return CL_SUCCESS;
}

static cl_int parse_filter(const char *text, void *value) {
    if (mcl_resize_filter_parse(text, value) != CL_SUCCESS)
        return MCL_FAIL(SAMPLE_BAD_USAGE, "nearest, box, bilinear, bicubic, lanczos or sampler");
    return CL_SUCCESS;
}

static cl_int parse_scale(const char *text, void *value) {
    MCL_TRY(option_number(text, value));
    return *(double *)value > 0 ? CL_SUCCESS : MCL_FAIL(SAMPLE_BAD_USAGE, "a number above 0");
}

static cl_int check(void *settings) {
    (void)settings;
    if (size[0] && scale > 0)
        return MCL_FAIL(SAMPLE_BAD_USAGE, "give --size or --scale, not both");
    return mcl_picture_check_output(output, 1, 1) == CL_SUCCESS ? CL_SUCCESS : SAMPLE_BAD_USAGE;
}

int main(int argc, char **argv) {
    const option_row options[] = {
        {"-o, --output", "FILE", option_text, &output,
         "a .png, .jpg or .bmp (default: image_scaling.png)"},
        {"--size", "WxH", option_extent, size, "the output's size"},
        {"--scale", "F", parse_scale, &scale, "or its size over the input's (default: 0.5)"},
        {"--filter", "NAME", parse_filter, &filter,
         "nearest, box, bilinear (default), bicubic, lanczos or sampler"},
        {0},
    };
    const sample_desc desc = {
        .name = "image_scaling",
        .summary = "Scales a PNG, JPEG or BMP picture, or else a built-in test chart.",
        .operand = "[INPUT]",
        .options = options,
        .repeat = 3,
        .check = check,
        .run = run,
    };
    return sample_main(argc, argv, &desc);
}

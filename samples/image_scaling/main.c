/* Scales a picture file, in OpenCL 2D images or in buffers.
 *
 * A buffer is plain bytes, and a kernel works out every address and conversion itself. A 2D image
 * has a width, a height and a pixel format, so the GPU's texture unit can do that work. The price
 * is that the driver decides how the pixels lie in memory, and the host must ask. */
#include "chart.png.h"
#include "reference.h"
#include "sample.h"

#include <math.h>

static const char *output = "image_scaling.png";
static size_t size[2];
static double scale;
static mcl_resize_filter filter = MCL_RESIZE_BILINEAR;
static mcl_resize_memory memory = MCL_RESIZE_BEST_MEMORY;

/* A picture on the device, and the host's view of it while it is mapped. */
typedef struct surface {
    bool is_image;
    cl_mem mem;
    mcl_mapping mapping;
    mcl_pixels pixels;
} surface;

static cl_int create_surface(mcl_runtime *rt, cl_mem_flags access, surface *s) {
    const mcl_pixels *p = &s->pixels;
    if (!s->is_image) {
        const mcl_buffer_desc desc = {.size = p->width * p->height * p->channels, .access = access};
        return mcl_buffer_create(rt, &desc, &s->mem);
    }
    /* CL_UNORM_INT8 stores a byte for each channel, which kernels see as a float from 0 to 1. The
     * texture unit can blend only such formats, and not integer ones like CL_UNSIGNED_INT8. OpenCL
     * has no image of three bytes a pixel, so a colour picture takes four. */
    const mcl_image_desc desc = {.width = p->width,
                                 .height = p->height,
                                 .format = {p->channels == 1 ? CL_R : CL_RGBA, CL_UNORM_INT8},
                                 .access = access};
    return mcl_image_create(rt, &desc, &s->mem);
}

/* We lay out a buffer's rows ourselves. The driver pads an image's rows as it likes, and says how
 * only when the image is mapped. Code that assumes width * channels there shears the picture. */
static cl_int map_surface(mcl_runtime *rt, cl_map_flags flags, surface *s) {
    MCL_TRY(mcl_map(rt, s->mem, flags, &s->mapping));
    s->pixels.data = s->mapping.data;
    s->pixels.row_pitch = s->is_image ? s->mapping.row_pitch : s->pixels.width * s->pixels.channels;
    return CL_SUCCESS;
}

/* Scales once to warm up and then s->repeat times, and keeps the kernels' median time. */
static cl_int time_scaling(sample *s, mcl_resize_plan *plan, cl_mem src, cl_mem dst) {
    double *ms = mcl_scope_alloc(s->rt->scope, s->repeat + 1, sizeof *ms);
    if (!ms)
        return CL_OUT_OF_HOST_MEMORY;
    for (size_t i = 0; i <= s->repeat; i++) {
        const mcl_resize_args args = {.src = src, .dst = dst, .kernel_ms = &ms[i]};
        MCL_TRY(mcl_resize_enqueue(plan, &args));
    }
    s->kernel_ms = sample_median(ms + 1, s->repeat);
    return CL_SUCCESS;
}

static cl_int scale_picture(sample *s, const mcl_picture *picture, const mcl_resize_desc *desc) {
    /* 1. Make a plan. Unless --memory says otherwise, it picks images on a Mali, and falls back to
     * buffers if a picture is past the device's size limit for images. */
    mcl_resize_plan *plan;
    MCL_TRY(mcl_resize_plan_create(s->rt, desc, &plan));
    const bool images = mcl_resize_plan_memory(plan) == MCL_RESIZE_IMAGES;
    report_text(s->out, "memory", "%s", images ? "images" : "buffers");

    /* 2. Create the two pictures. The access flags say what kernels do, and not the host. */
    surface src = {.pixels = {.width = desc->src_width, .height = desc->src_height}};
    surface dst = {.pixels = {.width = desc->dst_width, .height = desc->dst_height}};
    src.is_image = dst.is_image = images;
    src.pixels.channels = dst.pixels.channels = desc->channels;
    MCL_TRY(create_surface(s->rt, CL_MEM_READ_ONLY, &src));
    MCL_TRY(create_surface(s->rt, CL_MEM_WRITE_ONLY, &dst));

    /* 3. Map the source, and decode the file straight into it. Unmap it before a kernel runs. */
    MCL_TRY(map_surface(s->rt, CL_MAP_WRITE_INVALIDATE_REGION, &src));
    MCL_TRY(mcl_picture_decode(picture, &src.pixels));
    MCL_TRY(mcl_unmap(s->rt, &src.mapping));

    /* 4. Scale. README.md shows the simplest of the kernels. */
    MCL_TRY(time_scaling(s, plan, src.mem, dst.mem));

    /* 5. Map both pictures, check the result on the CPU, and encode it straight from the mapping.
     * The runtime unmaps them when it is destroyed. */
    size_t checked;
    MCL_TRY(map_surface(s->rt, CL_MAP_READ, &src));
    MCL_TRY(map_surface(s->rt, CL_MAP_READ, &dst));
    MCL_TRY(reference_check(s->rt->scope, desc, &src.pixels, &dst.pixels, &checked));
    report_count(s->out, "pixels_checked", checked);
    return mcl_picture_write(output, &dst.pixels, &(mcl_picture_write_desc){.source = picture});
}

static size_t scaled(size_t side) {
    const double exact = (double)side * (scale > 0 ? scale : 0.5);
    return (size_t)fmin(fmax(round(exact), 1), UINT32_MAX);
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
        .memory = memory,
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

static cl_int parse_memory(const char *text, void *value) {
    int index;
    MCL_TRY(option_choice(text, OPTION_CHOICES(&index, "images", "buffers")));
    *(mcl_resize_memory *)value = index == 0 ? MCL_RESIZE_IMAGES : MCL_RESIZE_BUFFERS;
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
        {"--memory", "KIND", parse_memory, &memory,
         "images or buffers (default: what suits the device)"},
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

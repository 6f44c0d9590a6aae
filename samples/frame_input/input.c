/* Which kind of input an operand is, and the report on it. */
#include "source.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/sysmacros.h>

enum {
    V4L2_MAJOR = 81
};

static cl_int read_painted(source *from, void *data) {
    return from->painter.paint(&from->shown.layout, from->frames, data, from->painter.user);
}

static cl_int open_painter(source *from, const frame_painter *painter) {
    mcl_frame_desc *layout = &from->shown.layout;
    if (from->flags.format)
        return USAGE("--format needs an input: a file, a camera, or - for a pipe");
    *layout = painter->layout;
    if (from->flags.size[0])
        layout->width = from->flags.size[0], layout->height = from->flags.size[1];
    from->painter = *painter;
    from->shown.name = painter->name;
    from->read = read_painted;
    from->most_frames = from->flags.frames ? from->flags.frames : painter->frames;
    return mcl_frame_lay_out(layout, &from->frame_size) ? SAMPLE_BAD_USAGE : CL_SUCCESS;
}

static cl_int read_camera(source *from, void *data) {
    (void)data;
    for (from->latest = NULL; !from->latest;) {
        MCL_TRY(source_idle(from));
        if (from->ended)
            break;
        MCL_TRY(mcl_camera_next(from->camera, IDLE_MS, &from->latest));
    }
    return CL_SUCCESS;
}

/* A name counts too, so that a missing camera gets a camera's message. */
static bool is_camera(const char *path) {
    struct stat about;
    if (stat(path, &about) == 0)
        return S_ISCHR(about.st_mode) && major(about.st_rdev) == V4L2_MAJOR;
    return strncmp(path, "/dev/video", 10) == 0 || strncmp(path, "/dev/v4l/", 9) == 0;
}

static cl_int open_camera(source *from, const char *path) {
    const frame_input_flags *flags = &from->flags;
    const mcl_camera_desc desc = {path,
                                  flags->format,
                                  flags->size[0],
                                  flags->size[1],
                                  flags->matrix,
                                  flags->range,
                                  .in_flight = flags->in_flight};
    if (flags->has_siting)
        return USAGE("--siting is for files, and not for a camera");
    const cl_int status = mcl_camera_open(from->s->rt, &desc, &from->camera);
    /* Two of the library's messages end where only this program knows how to go on. */
    if (status == MCL_ERROR_BAD_DATA && strstr(mcl_error_message(), "ffmpeg -f v4l2"))
        return BAD("%s " FFMPEG_TO_Y4M " | %s - --matrix 601", mcl_error_message(),
                   program_invocation_short_name);
    if (status == MCL_ERROR_BAD_DATA)
        return BAD("%s (see --format, --input-size and --matrix)", mcl_error_message());
    MCL_TRY(status == CL_INVALID_VALUE ? SAMPLE_BAD_USAGE : status);
    from->shown.name = path;
    from->shown.layout = mcl_camera_get_info(from->camera)->layout;
    from->interlaced = mcl_camera_get_info(from->camera)->interlaced;
    from->read = read_camera;
    from->endless = true;
    return CL_SUCCESS;
}

/* The flags overrule the input. */
static cl_int settle_colour(source *from) {
    const frame_input_flags *flags = &from->flags;
    mcl_frame_desc *layout = &from->shown.layout;
    layout->matrix = flags->matrix ? flags->matrix : layout->matrix;
    layout->range = flags->range ? flags->range : layout->range;
    layout->siting = flags->has_siting ? flags->siting : layout->siting;
    const bool known = layout->matrix;
    if (mcl_frame_settle_colour(layout) != CL_SUCCESS || (flags->has_siting && !layout->matrix))
        return USAGE("%s is grey or RGB, so it takes no --matrix or --siting", from->shown.name);
    from->guessed_matrix = !known && layout->matrix;
    return CL_SUCCESS;
}

cl_int frame_input_open(sample *s, const frame_input_flags *flags, const frame_painter *painter,
                        frame_input **input) {
    const char *path = s->operand;
    const bool camera = path && is_camera(path);
    if ((camera || !flags->format) &&
        (flags->stride || flags->rows || flags->plane_count || flags->frame_size))
        return USAGE("--stride, --rows, --plane and --frame-size describe raw frames, so they need "
                     "--format and a file or a pipe");
    if (path && !camera && !flags->format && flags->size[0])
        return USAGE("--input-size needs --format, as y4m and pictures say their own size");
    if (flags->in_flight > MCL_RING_MAX_DEPTH)
        return USAGE("--in-flight takes at most %d", MCL_RING_MAX_DEPTH);

    source *from = mcl_scope_alloc(s->rt->scope, 1, sizeof *from);
    if (!from)
        return CL_OUT_OF_HOST_MEMORY;
    from->s = s;
    from->flags = *flags;
    from->most_frames = flags->frames;
    *input = &from->shown;
    MCL_TRY(camera ? open_camera(from, path)
            : path ? file_open(from, path)
                   : open_painter(from, painter));
    return settle_colour(from);
}

static void report_camera(const mcl_camera_info *info, report *out) {
    report_text(out, "camera", "%s, %s", info->name, info->fourcc);
    report_text(out, "transfer", "%s", info->imports ? "import" : "copy");
    if (!info->imports)
        report_text(out, "why_copies", "%s", info->why_copies);
    report_count(out, "dropped", info->dropped);
    report_count(out, "damaged", info->damaged);
}

cl_int frame_input_finish(frame_input *input) {
    source *from = (source *)input;
    const mcl_frame_desc *layout = &input->layout;
    report *out = from->s->out;
    report_text(out, "input", "%s, %zux%zu %s", input->name, layout->width, layout->height,
                mcl_frame_format_name(layout->format));
    report_text(out, "matrix", "%s", layout->matrix ? matrix_name(layout->matrix) : "none");
    report_text(out, "range", "%s", range_name(layout->range));
    report_text(out, "siting", "%s", layout->matrix ? siting_name(layout->siting) : "none");
    if (input->pixel_shape[0])
        report_text(out, "pixel_shape", "%u:%u", input->pixel_shape[0], input->pixel_shape[1]);
    if (from->interlaced)
        report_bool(out, "interlaced", true);
    if (from->camera)
        report_camera(mcl_camera_get_info(from->camera), out);
    report_count(out, "frames", from->frames);
    speed_report(&from->speed, out);
    if (!from->fault[0])
        return CL_SUCCESS;
    return BAD("%s\nThe %llu whole frame%s kept.", from->fault, (unsigned long long)from->frames,
               from->frames == 1 ? " before it is" : "s before it are");
}

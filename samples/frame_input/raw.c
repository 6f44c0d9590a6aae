/* The layout of raw frames, which say nothing about themselves. */
#include "source.h"

static bool layout_is_given(const frame_input_flags *flags) {
    return flags->stride || flags->rows || flags->plane_count || flags->frame_size;
}

/* GStreamer rounds each stride up to 4 bytes, and the height of 4:2:0 and of deep 4:2:2 up to 2
 * rows. Returns the size of its frame, or 0 if that is the size in use, or the flags have chosen
 * another. */
static size_t gstreamer_layout(const source *from, mcl_frame_desc *padded) {
    const mcl_frame_desc *tight = &from->shown.layout;
    mcl_frame_desc one_row = {tight->format, 1, .height = 1},
                   two_rows = {tight->format, 1, .height = 2};
    size_t one, two, size;
    if (layout_is_given(&from->flags) || mcl_frame_lay_out(&one_row, &one) ||
        mcl_frame_lay_out(&two_rows, &two))
        return 0;
    const bool even_rows =
        two < 2 * one || tight->format == MCL_FRAME_I210 || tight->format == MCL_FRAME_I212;
    *padded = (mcl_frame_desc){tight->format, tight->width, tight->height,
                               .rows = mcl_size_round_up(tight->height, even_rows ? 2 : 1)};
    for (size_t i = 0; i < MCL_FRAME_MAX_PLANES; i++)
        padded->planes[i].stride = mcl_size_round_up(tight->planes[i].stride, 4);
    return mcl_frame_lay_out(padded, &size) == CL_SUCCESS && size != from->frame_size ? size : 0;
}

/* If `length` bytes are whole frames of GStreamer's, adds the flags for them to the message. */
static bool add_gstreamer_flags(const source *from, uint64_t length) {
    mcl_frame_desc padded;
    const size_t size = gstreamer_layout(from, &padded);
    if (!size || length % size != 0)
        return false;
    mcl_error_set("%s. Its length suits GStreamer's strides, which these flags read:",
                  mcl_error_message());
    for (const mcl_frame_plane *p = padded.planes;
         p < padded.planes + MCL_FRAME_MAX_PLANES && p->stride; p++)
        mcl_error_set("%s --plane %zu,%zu", mcl_error_message(), p->offset, p->stride);
    mcl_error_set("%s --frame-size %zu", mcl_error_message(), size);
    return true;
}

void raw_add_advice(const source *from) {
    if (!add_gstreamer_flags(from, from->position))
        mcl_error_set("%s (are --format, --input-size, --stride and --rows right?)",
                      mcl_error_message());
}

static cl_int check_length(const source *from) {
    if (from->total % from->frame_size != 0) {
        mcl_error_set("%s is no whole number of frames of %zu bytes", from->shown.name,
                      from->frame_size);
        return add_gstreamer_flags(from, from->total) ? MCL_ERROR_BAD_DATA : CL_SUCCESS;
    }
    mcl_error_set("%s is read without padding, but may have some", from->shown.name);
    if (from->total && add_gstreamer_flags(from, from->total))
        source_note("%s", mcl_error_message());
    return CL_SUCCESS;
}

/* A frame over a buffer of its own is the library's check that the planes fit, and lie apart. */
static cl_int check_planes(const source *from) {
    mcl_frame_desc trial = from->shown.layout;
    mcl_runtime *own;
    mcl_frame *frame;
    cl_mem buffer;
    MCL_TRY(mcl_runtime_nest(from->s->rt, &own));
    MCL_TRY(mcl_buffer_create(own, &(mcl_buffer_desc){.size = from->frame_size}, &buffer));
    source_place(&trial, buffer);
    const cl_int status = mcl_frame_create(own, &trial, &frame);
    mcl_runtime_destroy(own);
    return status == CL_INVALID_VALUE || status == CL_MEM_COPY_OVERLAP
               ? USAGE("%s. Check --plane and --frame-size", mcl_error_message())
               : status;
}

cl_int raw_lay_out(source *from) {
    const frame_input_flags *flags = &from->flags;
    mcl_frame_desc *layout = &from->shown.layout;
    if (!flags->size[0])
        return USAGE("--format needs --input-size, because raw frames do not say their size");
    if (flags->plane_count && (flags->stride || flags->rows))
        return USAGE("--plane takes the place of --stride and --rows");
    *layout = (mcl_frame_desc){.width = flags->size[0],
                               .height = flags->size[1],
                               .planes = {{.stride = flags->stride}},
                               .rows = flags->rows};
    /* Only beside some memory does an offset of 0 mean 0. The ring's buffers will replace this. */
    for (size_t i = 0; i < flags->plane_count; i++)
        layout->planes[i] =
            (mcl_frame_plane){(cl_mem)from, flags->planes[i].offset, flags->planes[i].stride};
    if (mcl_frame_desc_parse_format(flags->format, layout) != CL_SUCCESS ||
        mcl_frame_lay_out(layout, &from->frame_size) != CL_SUCCESS)
        return SAMPLE_BAD_USAGE;
    source_place(layout, NULL);
    if (flags->frame_size)
        from->frame_size = flags->frame_size;
    return flags->plane_count || flags->frame_size ? check_planes(from) : check_length(from);
}

/* JPEG, through libjpeg-turbo. An upright picture's rows go straight into the caller's memory.
 *
 * libjpeg reports an error by longjmp. The one setjmp is in a function that does nothing else, and
 * all memory in use between the two belongs to libjpeg or to a scope. */
#include "codec.h"

#include <setjmp.h>

#include <jpeglib.h>

#include <jerror.h> /* its codes depend on the settings in jpeglib.h */

#ifndef JCS_ALPHA_EXTENSIONS
#error "malicl needs libjpeg-turbo, not another libjpeg"
#endif

/* A progressive file has about ten scans. Each costs a pass over the picture, however short. */
#define MAX_SCANS 500

typedef struct session {
    union { /* first, so that libjpeg's pointer is this struct's */
        struct jpeg_common_struct common;
        struct jpeg_decompress_struct in;
        struct jpeg_compress_struct out;
    };
    struct jpeg_error_mgr errors;
    struct jpeg_progress_mgr progress;
    jmp_buf exit;
    cl_int status;
    const picture_file *file; /* when reading */
    const write_job *job;     /* when writing */
    bool met_end;             /* of the file, before the picture's end marker */
} session;

static void on_error(j_common_ptr common) {
    session *s = (session *)common;
    const int code = s->errors.msg_code;
    char text[JMSG_LENGTH_MAX];
    s->errors.format_message(common, text);
    if (code == JERR_OUT_OF_MEMORY)
        s->status = MCL_FAIL(CL_OUT_OF_HOST_MEMORY, "%s: out of memory",
                             s->file ? s->file->name : s->job->path);
    else if (!s->file)
        s->status = MCL_FAIL(MCL_ERROR_IO, "cannot write %s: %s", s->job->path, text);
    else if (s->met_end)
        s->status = fail_truncated(s->file);
    else if (code == JERR_IMAGE_TOO_BIG)
        s->status = MCL_FAIL(MCL_ERROR_TOO_LARGE, "%s is past a limit: %s", s->file->name, text);
    else if (code == JERR_SOF_UNSUPPORTED || code == JERR_BAD_PRECISION)
        s->status = MCL_FAIL(MCL_ERROR_BAD_DATA,
                             "%s is a lossless, hierarchical or 12-bit JPEG, which cannot be read",
                             s->file->name);
    else
        s->status = MCL_FAIL(MCL_ERROR_BAD_DATA, "%s is a damaged JPEG: %s", s->file->name, text);
    longjmp(s->exit, 1);
}

/* libjpeg only warns of missing pixels, and makes them grey. Here that is an error. Filler bytes
 * and a missing end marker, which real cameras write, lose nothing and are let through. */
static void on_message(j_common_ptr common, int level) {
    session *s = (session *)common;
    if (level >= 0)
        return;
    const int code = s->errors.msg_code;
    s->met_end = s->met_end || code == JWRN_JPEG_EOF;
    bool lost = code == JWRN_HIT_MARKER || code == JWRN_MUST_RESYNC || code == JWRN_HUFF_BAD_CODE;
#ifdef D_ARITH_CODING_SUPPORTED
    /* Arithmetic codes may stop early, so only the end marker shows that they are whole. */
    lost = lost || code == JWRN_ARITH_BAD_CODE || (s->met_end && s->in.arith_code);
#endif
    if (lost)
        on_error(common);
}

static void on_progress(j_common_ptr common) {
    session *s = (session *)common;
    if (s->in.input_scan_number <= MAX_SCANS)
        return;
    s->status =
        MCL_FAIL(MCL_ERROR_TOO_LARGE, "%s is past the limit of %d scans", s->file->name, MAX_SCANS);
    longjmp(s->exit, 1);
}

static cl_int guard(session *s, cl_int (*work)(session *s, void *user), void *user) {
    if (setjmp(s->exit))
        return s->status;
    return work(s, user);
}

static cl_int run(const picture_file *file, const write_job *job,
                  cl_int (*work)(session *s, void *user), void *user) {
    session s;
    memset(&s, 0, sizeof s);
    s.file = file;
    s.job = job;
    s.common.err = jpeg_std_error(&s.errors);
    s.errors.error_exit = on_error;
    s.errors.emit_message = on_message;
    s.progress.progress_monitor = on_progress;
    const cl_int status = guard(&s, work, user);
    jpeg_destroy(&s.common);
    return status;
}

static void begin_reading(session *s) {
    jpeg_create_decompress(&s->in);
    s->in.progress = &s->progress;
    jpeg_mem_src(&s->in, s->file->data, (unsigned long)s->file->size);
}

static cl_int read_info(session *s, void *user) {
    picture_file *file = user;
    begin_reading(s);
    jpeg_save_markers(&s->in, JPEG_APP0 + 1, 0xffff); /* Exif */
    jpeg_save_markers(&s->in, JPEG_APP0 + 2, 0xffff); /* the colour profile */
    jpeg_read_header(&s->in, TRUE);
    file->info.width = s->in.image_width;
    file->info.height = s->in.image_height;
    file->info.grey = s->in.jpeg_color_space == JCS_GRAYSCALE;
    for (jpeg_saved_marker_ptr m = s->in.marker_list; m && !file->orientation; m = m->next)
        if (has_exif_name(m->data, m->data_length))
            MCL_TRY(mcl_exif_read(file, m->data, m->data_length));

    unsigned size;
    if (!jpeg_read_icc_profile(&s->in, &file->profile, &size))
        return CL_SUCCESS;
    file->profile_size = size;
    return mcl_scope_own(file->scope, file->profile, free);
}

/* A file of several scans can end between two of them, which libjpeg takes for the picture's end.
 * A component gets its table at its first scan, and a coefficient's count of bits still to come
 * reaches 0 at its last. */
static bool lacks_scans(const session *s) {
    for (int c = 0; c < s->in.num_components; c++) {
        if (s->in.comp_info[c].component_needed && !s->in.comp_info[c].quant_table)
            return true;
        for (int k = 0; s->met_end && s->in.coef_bits && k < DCTSIZE2; k++)
            if (s->in.coef_bits[c][k] != 0)
                return true;
    }
    return false;
}

/* In place. Adobe's programs, which write nearly all CMYK files, store the inks inverted. */
static void convert_inks(const session *s, uint8_t *row, size_t channels) {
    const int flip = s->in.saw_Adobe_marker ? 0 : 255;
    for (size_t x = 0; x < s->in.output_width; x++) {
        uint8_t *pixel = row + 4 * x;
        for (size_t c = 0; c < 3; c++)
            pixel[c] = (uint8_t)(((pixel[c] ^ flip) * (pixel[3] ^ flip) + 127) / 255);
        pixel[3] = 255;
        if (channels == 1)
            row[x] = mcl_pixel_luma(pixel);
    }
}

static void *borrow(session *s, size_t size) {
    return s->common.mem->alloc_large(&s->common, JPOOL_IMAGE, size);
}

static cl_int read_rows(session *s, void *user) {
    const mcl_pixels *pixels = user;
    begin_reading(s);
    jpeg_read_header(&s->in, TRUE);
    const bool inks = s->in.out_color_space == JCS_CMYK;
    if (!inks)
        s->in.out_color_space = pixels->channels == 1 ? JCS_GRAYSCALE : JCS_EXT_RGBA;
    jpeg_start_decompress(&s->in);
    if (lacks_scans(s))
        return fail_truncated(s->file);

    /* Rows that need turning or converting pass through a strip, which stays in the cache. */
    const bool direct = !inks && s->file->orientation <= 1;
    mcl_pixels strip = {.width = s->in.output_width, .channels = pixels->channels};
    strip.row_pitch = 4 * strip.width;
    strip.data = direct ? NULL : borrow(s, STRIP_ROWS * strip.row_pitch);
    for (size_t top = 0; top < s->in.output_height; top += STRIP_ROWS) {
        JSAMPROW rows[STRIP_ROWS];
        strip.height = mcl_size_min(STRIP_ROWS, s->in.output_height - top);
        for (size_t y = 0; y < strip.height; y++)
            rows[y] = direct ? pixel_row(pixels, top + y) : pixel_row(&strip, y);
        for (size_t y = 0; y < strip.height;)
            y += jpeg_read_scanlines(&s->in, rows + y, (JDIMENSION)(strip.height - y));
        for (size_t y = 0; inks && y < strip.height; y++)
            convert_inks(s, pixel_row(&strip, y), strip.channels);
        if (!direct)
            mcl_exif_place(s->file->orientation, &strip, top, pixels);
    }
    return CL_SUCCESS; /* whatever follows the last pixel is not read */
}

static cl_int read_header(picture_file *file) {
    return run(file, NULL, read_info, file);
}

static cl_int decode(const picture_file *file, const mcl_pixels *pixels) {
    return run(file, NULL, read_rows, (void *)pixels);
}

static uint8_t *over_white(const uint8_t *rgba, size_t width, uint8_t *out) {
    for (size_t i = 0; i < 4 * width; i++)
        out[i] = (uint8_t)(255 - ((255 - rgba[i]) * rgba[i | 3] + 127) / 255);
    return out;
}

static cl_int write_rows(session *s, void *stream) {
    const write_job *job = s->job;
    const mcl_pixels *pixels = &job->pixels;
    const bool grey = pixels->channels == 1;
    jpeg_create_compress(&s->out);
    jpeg_stdio_dest(&s->out, stream);
    s->out.image_width = (JDIMENSION)pixels->width;
    s->out.image_height = (JDIMENSION)pixels->height;
    s->out.input_components = (int)pixels->channels;
    s->out.in_color_space = grey ? JCS_GRAYSCALE : JCS_EXT_RGBX;
    jpeg_set_defaults(&s->out);
    jpeg_set_quality(&s->out, job->jpeg_quality, TRUE);
    if (job->jpeg_quality > 90) /* keeps the colour at full resolution */
        s->out.comp_info[0].h_samp_factor = s->out.comp_info[0].v_samp_factor = 1;
    jpeg_start_compress(&s->out, TRUE);

    const size_t most_profile = 255 * 65519; /* its segments are numbered in a byte */
    if (profile_fits(job->source, grey) && job->source->profile_size <= most_profile)
        jpeg_write_icc_profile(&s->out, job->source->profile, (unsigned)job->source->profile_size);
    uint8_t *flat = borrow(s, 4 * pixels->width);
    for (size_t y = 0; y < pixels->height; y++) {
        JSAMPROW row = pixel_row(pixels, y);
        row = job->alpha ? over_white(row, pixels->width, flat) : row;
        jpeg_write_scanlines(&s->out, &row, 1);
    }
    jpeg_finish_compress(&s->out);
    return CL_SUCCESS;
}

static cl_int encode(FILE *stream, void *job) {
    return run(NULL, job, write_rows, stream);
}

static cl_int save(write_job *job) {
    return mcl_file_replace(job->path, encode, job);
}

const codec mcl_jpeg_codec = {read_header, decode, save};

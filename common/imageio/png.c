/* PNG, through libpng. Rows go straight between libpng and the caller's memory.
 *
 * libpng reports an error by longjmp. Each setjmp here is in a function that does nothing else, so
 * no local variable is changed between the two. */
#include "codec.h"

#include <png.h>

/* On photographs, zlib's default of 6 takes about twice as long to save a few percent. */
#define COMPRESSION_LEVEL 3

/* These pass through as unknown chunks, so that libpng neither acts on them nor rewrites them. */
static const png_byte colour_chunk_names[] = "gAMA\0cHRM\0sRGB\0cICP";

typedef struct session {
    png_structp png;
    png_infop info;
    const char *name;
    const picture_file *file; /* when reading */
    size_t position;
    cl_int status;
} session;

static void on_error(png_structp png, png_const_charp message) {
    session *s = png_get_error_ptr(png);
    s->status = s->file ? MCL_FAIL(MCL_ERROR_BAD_DATA, "%s is a damaged PNG: %s", s->name, message)
                        : MCL_FAIL(MCL_ERROR_IO, "cannot write %s: %s", s->name, message);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, png_const_charp message) {
    (void)png;
    (void)message;
}

static void configure(png_structp png) {
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_ALWAYS, colour_chunk_names,
                                sizeof colour_chunk_names / 5);
    png_set_option(png, PNG_SKIP_sRGB_CHECK_PROFILE, PNG_OPTION_ON);
    png_set_benign_errors(png, 1); /* a flawed profile is dropped, and the picture is kept */
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX); /* pixels.h has the limits */
}

static cl_int run(session *s, cl_int (*work)(session *s, void *user), void *user) {
    s->info = png_create_info_struct(s->png);
    if (!s->info)
        return MCL_FAIL(CL_OUT_OF_HOST_MEMORY, "%s: out of memory", s->name);
    if (setjmp(png_jmpbuf(s->png)))
        return s->status;
    configure(s->png);
    return work(s, user);
}

static void read_bytes(png_structp png, png_bytep data, size_t size) {
    session *s = png_get_io_ptr(png);
    if (size > s->file->size - s->position) {
        s->status = fail_truncated(s->file);
        png_longjmp(png, 1);
    }
    memcpy(data, s->file->data + s->position, size);
    s->position += size;
}

static cl_int read_with(const picture_file *file, cl_int (*work)(session *s, void *user),
                        void *user) {
    session s = {.name = file->name, .file = file};
    s.png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &s, on_error, on_warning);
    png_set_read_fn(s.png, &s, read_bytes);
    const cl_int status = run(&s, work, user);
    png_destroy_read_struct(&s.png, &s.info, NULL);
    return status;
}

static cl_int keep_colour(session *s, picture_file *file) {
    png_unknown_chunkp chunks;
    const int count = png_get_unknown_chunks(s->png, s->info, &chunks);
    for (int i = 0; i < count && file->chunk_count < MCL_COUNT(file->chunks); i++) {
        colour_chunk *kept = &file->chunks[file->chunk_count];
        if (chunks[i].size == 0 || chunks[i].size > sizeof kept->data)
            continue;
        memcpy(kept->name, chunks[i].name, sizeof kept->name);
        memcpy(kept->data, chunks[i].data, chunks[i].size);
        kept->size = chunks[i].size;
        file->chunk_count++;
    }

    png_charp name;
    png_bytep profile;
    png_uint_32 size;
    int compression;
    if (!png_get_iCCP(s->png, s->info, &name, &compression, &profile, &size))
        return CL_SUCCESS;
    file->profile = mcl_scope_alloc(file->scope, size, 1);
    if (!file->profile)
        return CL_OUT_OF_HOST_MEMORY;
    memcpy(file->profile, profile, size);
    file->profile_size = size;
    return CL_SUCCESS;
}

/* ImageMagick writes the eXIf chunk after the pixels, where libpng would find it only once it had
 * decoded them. A chunk is a length, a name, the data and a checksum. */
static cl_int find_exif(picture_file *file) {
    for (size_t at = 8; mcl_size_add(at, 12) <= file->size;) {
        const uint8_t *chunk = file->data + at;
        const size_t size = png_get_uint_32(chunk);
        at = mcl_size_add(at + 12, size);
        if (at > file->size || memcmp(chunk + 4, "IEND", 4) == 0)
            break;
        if (memcmp(chunk + 4, "eXIf", 4) == 0)
            return mcl_exif_read(file, chunk + 8, size);
    }
    return CL_SUCCESS;
}

static cl_int read_info(session *s, void *user) {
    picture_file *file = user;
    png_read_info(s->png, s->info);
    const int type = png_get_color_type(s->png, s->info);
    file->info.width = png_get_image_width(s->png, s->info);
    file->info.height = png_get_image_height(s->png, s->info);
    file->info.grey = !(type & PNG_COLOR_MASK_COLOR);
    file->info.alpha =
        (type & PNG_COLOR_MASK_ALPHA) || png_get_valid(s->png, s->info, PNG_INFO_tRNS);
    MCL_TRY(find_exif(file));
    return keep_colour(s, file);
}

/* libpng's own conversion to grey would apply the file's gamma. */
static void rgba_to_luma(png_structp png, png_row_infop row, png_bytep data) {
    (void)png;
    for (size_t x = 0; x < row->width; x++)
        data[x] = mcl_pixel_luma(data + 4 * x);
}

static cl_int read_rows(session *s, void *user) {
    const mcl_pixels *pixels = user;
    const mcl_picture *picture = &s->file->info;
    png_read_info(s->png, s->info);
    png_set_expand(s->png); /* palettes, depths under 8, and tRNS */
    png_set_scale_16(s->png);
    if (pixels->channels == 4 || !picture->grey || picture->alpha) {
        png_set_gray_to_rgb(s->png);
        png_set_add_alpha(s->png, 255, PNG_FILLER_AFTER);
        if (pixels->channels == 1) {
            png_set_read_user_transform_fn(s->png, rgba_to_luma);
            png_set_user_transform_info(s->png, NULL, 8, 1);
        }
    }
    const int passes = png_set_interlace_handling(s->png);
    png_read_update_info(s->png, s->info);
    if (png_get_rowbytes(s->png, s->info) != pixels->width * pixels->channels)
        png_error(s->png, "its rows have an unexpected size");

    for (int pass = 0; pass < passes; pass++)
        for (size_t y = 0; y < pixels->height; y++)
            png_read_row(s->png, pixel_row(pixels, y), NULL);
    png_read_end(s->png, NULL);
    return CL_SUCCESS;
}

static cl_int read_header(picture_file *file) {
    return read_with(file, read_info, file);
}

static cl_int decode(const picture_file *file, const mcl_pixels *pixels) {
    if (file->orientation <= 1)
        return read_with(file, read_rows, (void *)pixels);
    const bool transposed = is_on_its_side(file->orientation);
    mcl_pixels stored = {.width = transposed ? pixels->height : pixels->width,
                         .height = transposed ? pixels->width : pixels->height,
                         .channels = pixels->channels};
    stored.row_pitch = stored.width * stored.channels;
    stored.data = malloc(stored.height * stored.row_pitch);
    if (!stored.data)
        return MCL_FAIL(CL_OUT_OF_HOST_MEMORY, "%s: out of memory", file->name);
    const cl_int status = read_with(file, read_rows, &stored);
    if (status == CL_SUCCESS)
        mcl_exif_place(file->orientation, &stored, 0, pixels);
    free(stored.data);
    return status;
}

static void carry_colour(session *s, const write_job *job) {
    const picture_file *source = job->source;
    if (profile_fits(source, job->grey))
        png_set_iCCP(s->png, s->info, "ICC profile", PNG_COMPRESSION_TYPE_BASE, source->profile,
                     (png_uint_32)source->profile_size);
    for (size_t i = 0; i < source->chunk_count; i++) {
        png_unknown_chunk chunk = {.data = (png_bytep)source->chunks[i].data,
                                   .size = source->chunks[i].size,
                                   .location = PNG_HAVE_IHDR};
        memcpy(chunk.name, source->chunks[i].name, sizeof chunk.name);
        png_set_unknown_chunks(s->png, s->info, &chunk, 1);
    }
}

/* RGBA to the channels that the file holds. `packed` has room for a row. */
static const uint8_t *pack_row(const write_job *job, size_t y, uint8_t *packed) {
    const uint8_t *pixel = pixel_row(&job->pixels, y);
    if (job->pixels.channels == 1 || !job->grey)
        return pixel;
    uint8_t *next = packed;
    for (size_t x = 0; x < job->pixels.width; x++, pixel += 4) {
        *next++ = pixel[0];
        if (job->alpha)
            *next++ = pixel[3];
    }
    return packed;
}

typedef struct writer {
    const write_job *job;
    FILE *stream;
    uint8_t *row;
} writer;

static cl_int write_rows(session *s, void *user) {
    const writer *w = user;
    const write_job *job = w->job;
    const int type =
        (job->grey ? 0 : PNG_COLOR_MASK_COLOR) | (job->alpha ? PNG_COLOR_MASK_ALPHA : 0);
    png_init_io(s->png, w->stream);
    png_set_compression_level(s->png, COMPRESSION_LEVEL);
    png_set_IHDR(s->png, s->info, (png_uint_32)job->pixels.width, (png_uint_32)job->pixels.height,
                 8, type, PNG_INTERLACE_NONE, PNG_COMPRESSION_TYPE_BASE, PNG_FILTER_TYPE_BASE);
    carry_colour(s, job);
    png_write_info(s->png, s->info);
    if (type == PNG_COLOR_TYPE_RGB)
        png_set_filler(s->png, 0, PNG_FILLER_AFTER);
    for (size_t y = 0; y < job->pixels.height; y++)
        png_write_row(s->png, pack_row(job, y, w->row));
    png_write_end(s->png, NULL);
    return CL_SUCCESS;
}

static cl_int encode(FILE *stream, void *user) {
    const write_job *job = user;
    writer w = {.job = job, .stream = stream, .row = malloc(2 * job->pixels.width)};
    if (!w.row)
        return MCL_FAIL(CL_OUT_OF_HOST_MEMORY, "%s: out of memory", job->path);
    session s = {.name = job->path};
    s.png = png_create_write_struct(PNG_LIBPNG_VER_STRING, &s, on_error, on_warning);
    const cl_int status = run(&s, write_rows, &w);
    png_destroy_write_struct(&s.png, &s.info);
    free(w.row);
    return status;
}

static cl_int save(write_job *job) {
    return mcl_file_replace(job->path, encode, job);
}

const codec mcl_png_codec = {read_header, decode, save};

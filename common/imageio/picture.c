/* The public calls: telling formats apart, the limits, and checking arguments. */
#define _POSIX_C_SOURCE 200809L
#define _FILE_OFFSET_BITS 64
#include "codec.h"

#include <malicl/bmp.h>

#include <strings.h>
#include <sys/stat.h>

#define DEFAULT_JPEG_QUALITY 92

#ifdef MCL_WITH_JPEG
#define JPEG_CODEC (&mcl_jpeg_codec)
#else
#define JPEG_CODEC NULL
#endif

static cl_int read_bmp_header(picture_file *file) {
    mcl_bmp_info info;
    MCL_TRY(mcl_bmp_inspect(file->data, file->size, file->name, &info));
    file->info = (mcl_picture){.width = info.width, .height = info.height, .alpha = info.alpha};
    return CL_SUCCESS;
}

static cl_int decode_bmp(const picture_file *file, const mcl_pixels *pixels) {
    return mcl_bmp_decode(file->data, file->size, file->name, pixels);
}

static cl_int save_bmp(write_job *job) {
    return mcl_bmp_write(job->path, &job->pixels);
}

static const codec bmp_codec = {read_bmp_header, decode_bmp, save_bmp};

typedef struct file_format {
    const char *name, *signature, *extensions[2];
    size_t max_side;
    const codec *codec; /* NULL in a build without... */
    const char *packages;
} file_format;

static const file_format formats[] = {
    {"PNG", "\x89PNG", {".png"}, MCL_PICTURE_MAX_SIDE, &mcl_png_codec, NULL},
    {"JPEG", "\xff\xd8", {".jpg", ".jpeg"}, 65500, JPEG_CODEC, "libjpeg-dev and libexif-dev"},
    {"BMP", "BM", {".bmp"}, MCL_PICTURE_MAX_SIDE, &bmp_codec, NULL},
};

static cl_int check_built(const file_format *format, const char *name) {
    if (!format->codec)
        return MCL_FAIL(CL_INVALID_OPERATION, "%s: this build has no %s; rebuild it with %s", name,
                        format->name, format->packages);
    return CL_SUCCESS;
}

static cl_int format_by_content(const void *data, size_t size, const char *name,
                                const file_format **format) {
    for (size_t i = 0; i < MCL_COUNT(formats); i++) {
        const size_t length = strlen(formats[i].signature);
        *format = &formats[i];
        if (size >= length && memcmp(data, formats[i].signature, length) == 0)
            return check_built(*format, name);
    }
    return MCL_FAIL(MCL_ERROR_BAD_DATA, "%s is %s", name,
                    size == 0 ? "empty" : "not a PNG, JPEG or BMP picture");
}

static cl_int format_by_extension(const char *path, const file_format **format) {
    const char *extension = strrchr(path, '.');
    for (size_t i = 0; extension && i < MCL_COUNT(formats); i++) {
        *format = &formats[i];
        for (size_t k = 0; k < MCL_COUNT(formats[i].extensions) && formats[i].extensions[k]; k++)
            if (strcasecmp(extension, formats[i].extensions[k]) == 0)
                return check_built(*format, path);
    }
    return MCL_FAIL(CL_INVALID_VALUE,
                    "cannot write %s: the name must end in .png, .jpg, .jpeg or .bmp", path);
}

static cl_int check_size(const file_format *format, const char *name, size_t width, size_t height) {
    MCL_TRY(mcl_pixels_check_size(name, width, height));
    if (mcl_size_max(width, height) > format->max_side)
        return MCL_FAIL(MCL_ERROR_TOO_LARGE,
                        "%s: %zux%zu is past the limit of %zu pixels a side in a %s", name, width,
                        height, format->max_side, format->name);
    return CL_SUCCESS;
}

/* Refuses a foreign file, which may be a long video, before all of it is read. What cannot be
 * opened is left for mcl_file_read to explain, and a pipe can be read only once. */
static cl_int check_signature(const char *path) {
    struct stat about;
    FILE *stream = stat(path, &about) == 0 && S_ISREG(about.st_mode) ? fopen(path, "rbe") : NULL;
    if (!stream)
        return CL_SUCCESS;
    char start[4];
    const size_t size = fread(start, 1, sizeof start, stream);
    fclose(stream);
    const file_format *format;
    return format_by_content(start, size, path, &format);
}

/* With NULL `data`, `name` is the file to read. */
static cl_int open_in(mcl_scope *scope, const void *data, size_t size, const char *name,
                      mcl_picture **picture) {
    if (!data) {
        char *contents;
        MCL_TRY(check_signature(name));
        MCL_TRY(mcl_file_read(scope, name, MCL_PICTURE_MAX_FILE_SIZE, &contents, &size));
        data = contents;
    }
    if (size > MCL_PICTURE_MAX_FILE_SIZE)
        return MCL_FAIL(MCL_ERROR_TOO_LARGE, "%s is larger than the limit of %zu bytes", name,
                        MCL_PICTURE_MAX_FILE_SIZE);
    const file_format *format;
    MCL_TRY(format_by_content(data, size, name, &format));

    const size_t name_size = strlen(name) + 1;
    picture_file *file = mcl_scope_alloc(scope, 1, sizeof *file + name_size);
    if (!file)
        return CL_OUT_OF_HOST_MEMORY;
    *file = (picture_file){.scope = scope, .codec = format->codec, .data = data, .size = size};
    file->name = memcpy(file + 1, name, name_size);
    MCL_TRY(file->codec->read_header(file));
    const size_t columns = file->info.width, rows = file->info.height;
    MCL_TRY(check_size(format, name, columns, rows));
    if (is_on_its_side(file->orientation)) {
        file->info.width = rows;
        file->info.height = columns;
    }
    *picture = &file->info;
    return CL_SUCCESS;
}

static cl_int open_nested(mcl_scope *parent, const void *data, size_t size, const char *name,
                          mcl_picture **picture) {
    mcl_scope *scope;
    *picture = NULL;
    MCL_TRY(mcl_scope_create(parent, &scope));
    const cl_int status = open_in(scope, data, size, name, picture);
    if (status != CL_SUCCESS)
        mcl_scope_destroy(scope);
    return status;
}

cl_int mcl_picture_open(mcl_scope *scope, const char *path, mcl_picture **picture) {
    return open_nested(scope, NULL, 0, path, picture);
}

cl_int mcl_picture_open_memory(mcl_scope *scope, const void *data, size_t size, const char *name,
                               mcl_picture **picture) {
    return open_nested(scope, data ? data : "", data ? size : 0, name ? name : "the picture",
                       picture);
}

void mcl_picture_close(mcl_picture *picture) {
    if (picture)
        mcl_scope_destroy(((picture_file *)picture)->scope);
}

cl_int mcl_picture_decode(const mcl_picture *picture, const mcl_pixels *pixels) {
    const picture_file *file = (const picture_file *)picture;
    mcl_pixels full;
    MCL_TRY(mcl_pixels_complete(pixels, &full));
    if (full.width != picture->width || full.height != picture->height)
        return MCL_FAIL(CL_INVALID_VALUE, "%s is %zux%zu, but the memory for it is %zux%zu",
                        file->name, picture->width, picture->height, full.width, full.height);
    return file->codec->decode(file, &full);
}

/* Finds out whether the file needs colour and alpha. */
static void survey(write_job *job) {
    const mcl_pixels *pixels = &job->pixels;
    job->grey = pixels->channels == 1 || job->source->info.grey;
    for (size_t y = 0; pixels->channels == 4 && y < pixels->height; y++) {
        const uint8_t *pixel = pixel_row(pixels, y);
        int opacity = 255, colour = 0;
        for (size_t x = 0; x < pixels->width; x++, pixel += 4) {
            colour |= (pixel[0] ^ pixel[1]) | (pixel[1] ^ pixel[2]);
            opacity &= pixel[3];
        }
        job->grey = job->grey && colour == 0;
        job->alpha = job->alpha || opacity != 255;
    }
}

cl_int mcl_picture_check_output(const char *path, size_t width, size_t height) {
    const file_format *format;
    MCL_TRY(format_by_extension(path, &format));
    return check_size(format, path, width, height);
}

cl_int mcl_picture_write(const char *path, const mcl_pixels *pixels,
                         const mcl_picture_write_desc *desc) {
    static const picture_file no_source;
    const file_format *format;
    write_job job = {
        .path = path,
        .source = desc && desc->source ? (const picture_file *)desc->source : &no_source,
        .jpeg_quality = desc && desc->jpeg_quality ? desc->jpeg_quality : DEFAULT_JPEG_QUALITY,
    };
    MCL_TRY(format_by_extension(path, &format));
    MCL_TRY(check_size(format, path, pixels->width, pixels->height));
    MCL_TRY(mcl_pixels_complete(pixels, &job.pixels));
    if (job.jpeg_quality < 1 || job.jpeg_quality > 100)
        return MCL_FAIL(CL_INVALID_VALUE, "a JPEG's quality is from 1 to 100, not %d",
                        job.jpeg_quality);
    survey(&job);
    return format->codec->save(&job);
}

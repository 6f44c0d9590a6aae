#define _GNU_SOURCE
#define _FILE_OFFSET_BITS 64
#include "npy.h"

#include <malicl/half.h>

#include <endian.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

/* A file is this, a version, the header's length, a Python dict as the header, and the values. */
#define MAGIC "\x93NUMPY"
enum {
    MAGIC_SIZE = 6,
    MAX_HEADER = 10000,
    SHAPE_TEXT = 136,
    WRITTEN_HEADER = 256 /* holds any six sizes, and is a multiple of 64 as NumPy likes */
};

#define BAD(file, format, ...) MCL_FAIL(MCL_ERROR_BAD_DATA, "%s " format, (file)->path, __VA_ARGS__)

static const struct {
    const char *name, *code;
} known_types[] = {{"float32", "f4"}, {"float16", "f2"}, {"int8", "i1"}, {"uint8", "u1"},
                   {"int32", "i4"},   {"float64", "f8"}, {"int64", "i8"}}; /* one for messages */

const char *npy_type_name(npy_type type) {
    return known_types[__builtin_ctz(type)].name;
}

size_t npy_type_size(npy_type type) {
    return (size_t)(known_types[__builtin_ctz(type)].code[1] - '0');
}

size_t npy_bytes(const npy_array *array) {
    size_t bytes = npy_type_size(array->type);
    for (size_t axis = 0; axis < array->axes; axis++)
        bytes = mcl_size_mul(bytes, array->shape[axis]);
    return bytes;
}

double npy_value(npy_type type, const void *values, size_t index) {
    switch (type) {
    case NPY_F32:
        return ((const float *)values)[index];
    case NPY_F16:
        return mcl_half_to_float(((const cl_half *)values)[index]);
    case NPY_I8:
        return ((const int8_t *)values)[index];
    case NPY_U8:
        return ((const uint8_t *)values)[index];
    case NPY_I32:
        return ((const int32_t *)values)[index];
    default:
        return ((const double *)values)[index];
    }
}

static const char *shape_text(const npy_array *array, const char *between, char text[SHAPE_TEXT]) {
    text[0] = '\0';
    for (size_t axis = 0, used = 0; axis < array->axes; axis++)
        used += (size_t)snprintf(text + used, SHAPE_TEXT - used, "%s%zu", axis ? between : "",
                                 array->shape[axis]);
    return text;
}

static cl_int read_exactly(npy_file *file, void *to, size_t size, const char *what) {
    if (fread(to, 1, size, file->stream) == size)
        return CL_SUCCESS;
    if (ferror(file->stream))
        return MCL_FAIL(MCL_ERROR_IO, "cannot read %s: %s", file->path, strerror(errno));
    return BAD(file, "is cut short in its %s", what);
}

static cl_int read_header(npy_file *file, char header[MAX_HEADER + 1]) {
    unsigned char start[MAGIC_SIZE + 2] = {0};
    uint32_t length = 0;
    const cl_int status = read_exactly(file, start, sizeof start, "header");
    if (status != MCL_ERROR_IO && memcmp(start, MAGIC, MAGIC_SIZE) != 0)
        return BAD(file, "is not a .npy file%s",
                   memcmp(start, "PK", 2) ? "" : ", but a .npz archive: use numpy.save");
    MCL_TRY(status);
    const int version = start[MAGIC_SIZE];
    if (version < 1 || version > 3)
        return BAD(file, "has .npy version %d; versions 1 to 3 can be read", version);

    const size_t length_size = version == 1 ? 2 : 4;
    MCL_TRY(read_exactly(file, &length, length_size, "header"));
    length = le32toh(length);
    if (length > MAX_HEADER)
        return BAD(file, "has a header of %u bytes, past the limit of %d", length, MAX_HEADER);
    MCL_TRY(read_exactly(file, header, length, "header"));
    header[length] = '\0';
    file->data_start = sizeof start + length_size + length;
    return CL_SUCCESS;
}

/* What follows `key` in the dict, or "" if it is not there. */
static const char *value_of(const char *header, const char *key) {
    const char *at = strstr(header, key);
    return at ? at + strlen(key) + strspn(at + strlen(key), "'\": ") : "";
}

static cl_int parse_shape(npy_file *file, const char *text, size_t min_axes, size_t max_axes) {
    size_t count = 0;
    if (*text++ != '(')
        return BAD(file, "has a damaged header: %s", "no shape");
    for (text += strspn(text, " "); *text != ')'; text += strspn(text, "L, "), count++) {
        char *end;
        if (*text < '0' || *text > '9')
            return BAD(file, "has a damaged header: %s", "a bad shape");
        file->array.shape[count % NPY_MAX_AXES] = strtoul(text, &end, 10);
        text = end;
    }
    file->array.axes = count;
    if (count >= min_axes && count <= max_axes)
        return CL_SUCCESS;
    if (min_axes == max_axes)
        return BAD(file, "holds a %zu-D array, not a %zu-D one", count, min_axes);
    return BAD(file, "holds a %zu-D array, not a %zu-D to %zu-D one", count, min_axes, max_axes);
}

static cl_int parse_type(npy_file *file, const char *text, unsigned types) {
    const int length = (int)strcspn(text, "'\"");
    const char *found = "";
    char wanted[64] = "";
    for (unsigned i = 0; i < MCL_COUNT(known_types); i++) {
        const size_t used = strlen(wanted);
        if (types >> i & 1)
            snprintf(wanted + used, sizeof wanted - used, "%s%s", used ? " or " : "",
                     known_types[i].name);
        if (length == 3 && strchr("<>|", *text) && strncmp(text + 1, known_types[i].code, 2) == 0) {
            found = known_types[i].name;
            file->array.type = (npy_type)(types & 1u << i);
        }
    }
    file->big_endian = *text == '>';
    if (*text == '[')
        return BAD(file, "holds records, not %s", wanted);
    if (!file->array.type)
        return BAD(file, "holds %s%s'%.*s', not %s: save it after .astype('%s')", found,
                   *found ? " " : "", length < 16 ? length : 16, text, wanted,
                   npy_type_name((npy_type)types));
    return CL_SUCCESS;
}

static void close_stream(void *stream) {
    fclose(stream);
}

cl_int npy_open(mcl_scope *scope, const char *path, unsigned types, size_t min_axes,
                size_t max_axes, npy_file *file) {
    char header[MAX_HEADER + 1];
    *file = (npy_file){.path = path, .stream = fopen(path, "rb")};
    if (!file->stream)
        return MCL_FAIL(MCL_ERROR_IO, "cannot open %s: %s", path, strerror(errno));
    MCL_TRY(mcl_scope_own(scope, file->stream, close_stream));
    MCL_TRY(read_header(file, header));

    const char *type = value_of(header, "descr"), *order = value_of(header, "fortran_order");
    if (!*type || (strncmp(order, "True", 4) != 0 && strncmp(order, "False", 5) != 0))
        return BAD(file, "has a damaged header: %s", "no type or no order");
    file->array.column_major = *order == 'T';
    MCL_TRY(parse_type(file, type, types));
    MCL_TRY(parse_shape(file, value_of(header, "shape"), min_axes, max_axes));

    /* Before any memory is set aside for what the header claims. */
    struct stat about;
    if (fstat(fileno(file->stream), &about) != 0 || !S_ISREG(about.st_mode) ||
        (uint64_t)about.st_size - file->data_start >= npy_bytes(&file->array))
        return CL_SUCCESS;
    char shape[SHAPE_TEXT];
    return BAD(file, "is cut short: %llu bytes cannot hold %s values of %s",
               (unsigned long long)about.st_size, shape_text(&file->array, "x", shape),
               npy_type_name(file->array.type));
}

cl_int npy_read(npy_file *file, void *values) {
    const size_t bytes = npy_bytes(&file->array), size = npy_type_size(file->array.type);
    if (file->was_read && fseeko(file->stream, (off_t)file->data_start, SEEK_SET) != 0)
        return MCL_FAIL(MCL_ERROR_IO, "cannot read %s again: %s", file->path, strerror(errno));
    file->was_read = true;
    MCL_TRY(read_exactly(file, values, bytes, "values"));
    for (size_t at = 0; file->big_endian && at < bytes; at += size) {
        unsigned char *value = (unsigned char *)values + at;
        for (size_t low = 0, high = size - 1; low < high; low++, high--) {
            const unsigned char kept = value[low];
            value[low] = value[high];
            value[high] = kept;
        }
    }
    return CL_SUCCESS;
}

cl_int npy_read_row_major(npy_file *file, void *values) {
    const npy_array *array = &file->array;
    const size_t bytes = npy_bytes(array), size = npy_type_size(array->type);
    if (!array->column_major || bytes == 0)
        return npy_read(file, values);
    char *stored = malloc(bytes);
    if (!stored)
        return MCL_FAIL(CL_OUT_OF_HOST_MEMORY, "%s: out of memory", file->path);
    const cl_int status = npy_read(file, stored);
    for (size_t from = 0; status == CL_SUCCESS && from < bytes / size; from++) {
        size_t to = 0;
        for (size_t axis = 0, rest = from; axis < array->axes; rest /= array->shape[axis++])
            to = to * array->shape[axis] + rest % array->shape[axis];
        memcpy((char *)values + to * size, stored + from * size, size);
    }
    free(stored);
    return status;
}

/* Its length is always the same, so that a stream can write it again at the end. */
static void write_header(FILE *stream, const npy_array *array) {
    const int length = WRITTEN_HEADER - MAGIC_SIZE - 4;
    char shape[SHAPE_TEXT], dict[WRITTEN_HEADER];
    snprintf(dict, sizeof dict, "{'descr': '%c%.2s', 'fortran_order': %s, 'shape': (%s%s), }",
             npy_type_size(array->type) == 1 ? '|' : '<',
             known_types[__builtin_ctz(array->type)].code, array->column_major ? "True" : "False",
             shape_text(array, ", ", shape), array->axes == 1 ? "," : "");
    fprintf(stream, MAGIC "%c%c%c%c%-*s\n", 1, 0, length, 0, length - 1, dict);
}

struct npy_stream {
    const char *path;
    npy_array array;
    const void *values; /* of a whole array */
    cl_int (*produce)(npy_stream *stream, void *user);
    void *user;
    FILE *file;
};

static cl_int write_whole(FILE *file, void *user) {
    const npy_stream *stream = user;
    write_header(file, &stream->array);
    fwrite(stream->values, 1, npy_bytes(&stream->array), file);
    return CL_SUCCESS;
}

cl_int npy_write(const char *path, const npy_array *array, const void *values) {
    return mcl_file_replace(path, write_whole, &(npy_stream){.array = *array, .values = values});
}

static cl_int write_failure(const npy_stream *stream) {
    return MCL_FAIL(MCL_ERROR_IO, "cannot write %s: %s", stream->path,
                    errno == ESPIPE ? "a .npy file of unknown length cannot go to a pipe"
                                    : strerror(errno));
}

static cl_int rewind_and_write_header(const npy_stream *stream) {
    if (fseeko(stream->file, 0, SEEK_SET) != 0)
        return write_failure(stream);
    write_header(stream->file, &stream->array);
    return CL_SUCCESS;
}

static cl_int write_streamed(FILE *file, void *user) {
    npy_stream *stream = user;
    stream->file = file;
    MCL_TRY(rewind_and_write_header(stream));
    MCL_TRY(stream->produce(stream, stream->user));
    return rewind_and_write_header(stream);
}

cl_int npy_write_stream(const char *path, const npy_array *array,
                        cl_int (*produce)(npy_stream *stream, void *user), void *user) {
    npy_stream stream = {.path = path, .array = *array, .produce = produce, .user = user};
    stream.array.shape[0] = 0;
    return mcl_file_replace(path, write_streamed, &stream);
}

cl_int npy_append(npy_stream *stream, const void *values, size_t count) {
    npy_array part = stream->array;
    part.shape[0] = count;
    if (fwrite(values, 1, npy_bytes(&part), stream->file) != npy_bytes(&part))
        return write_failure(stream);
    stream->array.shape[0] += count;
    return CL_SUCCESS;
}

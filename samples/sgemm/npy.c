#define _GNU_SOURCE
#define _FILE_OFFSET_BITS 64
#include "npy.h"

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
    WRITTEN_HEADER = 128
};

#define BAD(file, format, ...) MCL_FAIL(MCL_ERROR_BAD_DATA, "%s " format, (file)->path, __VA_ARGS__)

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

static cl_int parse_shape(npy_file *file, const char *text) {
    size_t sizes[2] = {0, 0}, count = 0;
    if (*text++ != '(')
        return BAD(file, "has a damaged header: %s", "no shape");
    for (text += strspn(text, " "); *text != ')'; text += strspn(text, "L, "), count++) {
        char *end;
        if (*text < '0' || *text > '9')
            return BAD(file, "has a damaged header: %s", "a bad shape");
        sizes[count % 2] = strtoul(text, &end, 10);
        text = end;
    }
    if (count != 2)
        return BAD(file, "holds a %zu-D array, not a 2-D one", count);
    file->shape.rows = sizes[0];
    file->shape.cols = sizes[1];
    return CL_SUCCESS;
}

static cl_int parse_header(npy_file *file, const char *header) {
    const char *type = value_of(header, "descr"), *order = value_of(header, "fortran_order");
    const int length = (int)strcspn(type, "'\"");
    if (!*type || (strncmp(order, "True", 4) != 0 && strncmp(order, "False", 5) != 0))
        return BAD(file, "has a damaged header: %s", "no type or no order");
    if (*type == '[')
        return BAD(file, "holds %s, not float32", "records");
    if (length != 3 || !strchr("<>", *type) || strncmp(type + 1, "f4", 2) != 0)
        return BAD(file, "holds %s'%.*s', not float32: save it after .astype('float32')",
                   strncmp(type + 1, "f8", 2) ? "" : "float64 ", length < 16 ? length : 16, type);
    file->big_endian = *type == '>';
    file->shape.column_major = *order == 'T';
    return parse_shape(file, value_of(header, "shape"));
}

static size_t data_size(npy_shape shape) {
    return mcl_size_mul(mcl_size_mul(shape.rows, shape.cols), sizeof(float));
}

static void close_stream(void *stream) {
    fclose(stream);
}

cl_int npy_open(mcl_scope *scope, const char *path, npy_file *file) {
    char header[MAX_HEADER + 1];
    *file = (npy_file){.path = path, .stream = fopen(path, "rb")};
    if (!file->stream)
        return MCL_FAIL(MCL_ERROR_IO, "cannot open %s: %s", path, strerror(errno));
    MCL_TRY(mcl_scope_own(scope, file->stream, close_stream));
    MCL_TRY(read_header(file, header));
    MCL_TRY(parse_header(file, header));

    /* Before any memory is set aside for what the header claims. */
    struct stat about;
    if (fstat(fileno(file->stream), &about) == 0 && S_ISREG(about.st_mode) &&
        (uint64_t)about.st_size - file->data_start < data_size(file->shape))
        return BAD(file, "is cut short: %llu bytes cannot hold %zux%zu floats",
                   (unsigned long long)about.st_size, file->shape.rows, file->shape.cols);
    return CL_SUCCESS;
}

cl_int npy_read(npy_file *file, float *values) {
    if (file->was_read && fseeko(file->stream, (off_t)file->data_start, SEEK_SET) != 0)
        return MCL_FAIL(MCL_ERROR_IO, "cannot read %s again: %s", file->path, strerror(errno));
    file->was_read = true;
    MCL_TRY(read_exactly(file, values, data_size(file->shape), "values"));
    for (size_t i = 0; file->big_endian && i < file->shape.rows * file->shape.cols; i++) {
        uint32_t bits;
        memcpy(&bits, &values[i], sizeof bits);
        bits = be32toh(bits);
        memcpy(&values[i], &bits, sizeof bits);
    }
    return CL_SUCCESS;
}

typedef struct npy_array {
    npy_shape shape;
    const float *values;
} npy_array;

static cl_int write_array(FILE *stream, void *user) {
    const npy_array *array = user;
    const int length = WRITTEN_HEADER - MAGIC_SIZE - 4;
    char dict[WRITTEN_HEADER];
    snprintf(dict, sizeof dict, "{'descr': '<f4', 'fortran_order': %s, 'shape': (%zu, %zu), }",
             array->shape.column_major ? "True" : "False", array->shape.rows, array->shape.cols);
    fprintf(stream, MAGIC "%c%c%c%c%-*s\n", 1, 0, length, 0, length - 1, dict);
    fwrite(array->values, 1, data_size(array->shape), stream);
    return CL_SUCCESS;
}

cl_int npy_write(const char *path, npy_shape shape, const float *values) {
    return mcl_file_replace(path, write_array, &(npy_array){shape, values});
}

/* A tensor's numbers, from the model's file or from a data file beside it. */
#define _GNU_SOURCE
#define _FILE_OFFSET_BITS 64
#include "model.h"

#include <errno.h>
#include <inttypes.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

static const char *entry_of(const MaliclOnnx__Tensor *source, const char *key,
                            const char *otherwise) {
    for (size_t i = 0; i < source->n_external; i++)
        if (strcmp(source->external[i]->key, key) == 0)
            return source->external[i]->value;
    return otherwise;
}

static bool lies_under(const char *path, const char *folder) {
    const size_t length = strlen(folder);
    return strncmp(path, folder, length) == 0 && (path[length] == '/' || length == 1);
}

/* A hub's cache makes links of both files, into one folder. So the data may also lie where the
 * model's own link leads. */
static void find_data_file(const net_loader *l, const char *name, const char *location,
                           char real[PATH_MAX]) {
    char given[PATH_MAX], folder[PATH_MAX], model[PATH_MAX], path[2 * PATH_MAX];
    const mcl_net_desc *desc = l->desc;
    NET_NEED(
        l->g, desc->path || desc->folder,
        "\"%.200s\" is in the data file %.200s, so load the model by its path, or name its folder",
        name, location);
    snprintf(given, sizeof given, "%s", desc->path ? desc->path : desc->folder);
    const char *start = desc->path ? dirname(given) : given;
    snprintf(path, sizeof path, "%s/%.*s", start, PATH_MAX - 1, location);
    const bool climbs =
        *location == '/' || strncmp(location, "../", 3) == 0 || strstr(location, "/../");
    if (!climbs && (!realpath(start, folder) || !realpath(path, real)))
        mcl_net_fail(l->g, MCL_ERROR_IO, "cannot open %.1000s, the data file of \"%.200s\": %s",
                     path, name, strerror(errno));
    NET_NEED(l->g,
             !climbs && (lies_under(real, folder) || (desc->path && realpath(desc->path, model) &&
                                                      lies_under(real, dirname(model)))),
             "the data file of \"%.200s\", %.200s, is outside the model's folder", name, location);
}

static uint64_t number_of(const net_loader *l, const char *name, const char *text) {
    NET_NEED(l->g, *text && strlen(text) < 19 && !text[strspn(text, "0123456789")],
             "\"%.200s\" has the offset or length \"%.30s\"", name, text);
    return strtoull(text, NULL, 10);
}

static void read_external(net_loader *l, const MaliclOnnx__Tensor *source, const char *name,
                          size_t size, net_tensor *constant) {
    char path[PATH_MAX];
    struct stat about;
    const uint64_t offset = number_of(l, name, entry_of(source, "offset", "0"));
    const char *length = entry_of(source, "length", NULL);
    NET_NEED(l->g, !length || number_of(l, name, length) == size,
             "\"%.200s\" needs %zu bytes, but its length is %s", name, size, length);
    if ((l->external_bytes = mcl_size_add(l->external_bytes, size)) > MCL_NET_MAX_FILE_SIZE)
        mcl_net_fail(l->g, MCL_ERROR_TOO_LARGE,
                     "with \"%.200s\", its data are past the limit of %zu bytes", name,
                     MCL_NET_MAX_FILE_SIZE);
    find_data_file(l, name, entry_of(source, "location", ""), path);
    NET_NEED(l->g, stat(path, &about) == 0 && S_ISREG(about.st_mode),
             "%s, the data file of \"%.200s\", is not a regular file", path, name);
    NET_NEED(l->g, offset + size <= (uint64_t)about.st_size,
             "the data file %s is cut short, or is a Git LFS pointer: it has %jd bytes, and "
             "\"%.200s\" ends at %" PRIu64,
             path, (intmax_t)about.st_size, name, offset + size);
    FILE *file = fopen(path, "rbe");
    void *data = malloc(size + 1);
    constant->data = data;
    const bool read = file && data && fseeko(file, (off_t)offset, SEEK_SET) == 0 &&
                      fread(data, 1, size, file) == size;
    const int cause = errno;
    if (file)
        fclose(file);
    if (!read)
        mcl_net_fail(l->g, MCL_ERROR_IO, "cannot read %s: %s", path, strerror(cause));
}

/* Takes an array out of its message. Every type of under 4 bytes has an int32 for each element. */
static size_t take_array(MaliclOnnx__Tensor *source, net_tensor *constant) {
    const size_t element = mcl_net_type_size(constant->type);
    size_t size;
#define TAKE(array, count, unit)                                                                   \
    (constant->data = (array), size = (count) * (unit), (array) = NULL, (count) = 0)
    if (source->raw.len) {
        TAKE(source->raw.data, source->raw.len, 1);
    } else if (constant->type == NET_FLOAT) {
        TAKE(source->floats, source->n_floats, element);
    } else if (constant->type == NET_DOUBLE) {
        TAKE(source->doubles, source->n_doubles, element);
    } else if (constant->type == NET_INT64) {
        TAKE(source->int64s, source->n_int64s, element);
    } else {
        for (size_t i = 0; i < source->n_int32s; i++)
            memmove((char *)source->int32s + i * element, &source->int32s[i], element);
        TAKE(source->int32s, source->n_int32s, element);
    }
    return size;
}

void mcl_net_take_tensor(net_loader *l, MaliclOnnx__Tensor *source, const char *name,
                         net_tensor *constant) {
    net_shape shape = {0};
    if (source && !constant) {
        net_tensor unused = {.type = (net_type)source->type};
        take_array(source, &unused);
        free((void *)unused.data);
    }
    if (!source || !constant)
        return;
    l->g->layer = name, l->g->kind = "the tensor";
    for (size_t i = 0; i < source->n_dims; i++)
        mcl_net_push(l->g, &shape, source->dims[i]);
    *constant = *mcl_net_new_tensor(l->g, (net_type)source->type, shape);
    constant->stored = constant->type;
    l->g->layer = NULL;
    const size_t size =
        mcl_size_mul((size_t)mcl_net_count(&shape), mcl_net_type_size(constant->type));
    if (source->location == 1) {
        read_external(l, source, name, size, constant);
        return;
    }
    const size_t held = take_array(source, constant);
    NET_NEED(l->g, held == size,
             "the tensor \"%.200s\" of the shape %s needs %zu bytes, but has %zu", name,
             mcl_net_spell(&shape).text, size, held);
    if (!constant->data)
        constant->data = mcl_net_got(l->g, malloc(1));
}

#define _GNU_SOURCE
#include "tuning.h"

#include <ctype.h>
#include <malicl/sgemm_tune.h>
#include <stdlib.h>
#include <string.h>

#define HEADING "malicl-sgemm-tuning"
#define NEAR 1.5
enum {
    FORMAT_VERSION = 1
};

const char *mcl_sgemm_tuning_path(const mcl_device_info *device, char *path, size_t size) {
    const char *named = getenv("MALICL_SGEMM_TUNING"), *config = getenv("XDG_CONFIG_HOME"),
               *home = getenv("HOME");
    char name[sizeof device->name];
    memcpy(name, device->name, sizeof name);
    for (char *c = name; *c; c++)
        if (!isalnum((unsigned char)*c))
            *c = '-';

    int length = -1;
    if (named && *named)
        length = snprintf(path, size, "%s", named);
    else if (config && *config)
        length = snprintf(path, size, "%s/malicl/sgemm-%s.txt", config, name);
    else if (home && *home)
        length = snprintf(path, size, "%s/.config/malicl/sgemm-%s.txt", home, name);
    return length >= 0 && (size_t)length < size ? path : NULL;
}

typedef struct reader {
    char *rest;
    size_t line_number;
} reader;

static size_t trimmed_length(const char *text) {
    size_t length = strlen(text);
    while (length > 0 && isspace((unsigned char)text[length - 1]))
        length--;
    return length;
}

/* The next line that is neither blank nor a comment, trimmed; "" at the end. */
static const char *next_line(reader *in) {
    while (in->rest) {
        char *line = strsep(&in->rest, "\n");
        in->line_number++;
        line += strspn(line, " \t");
        line[trimmed_length(line)] = '\0';
        if (*line && *line != '#')
            return line;
    }
    return "";
}

static cl_int read_key(reader *in, const char *key, const char *ours) {
    const char *line = next_line(in);
    if (strncmp(line, key, strlen(key)) != 0)
        return MCL_FAIL(MCL_ERROR_BAD_DATA, "line %zu should start with \"%s\"", in->line_number,
                        key);
    const char *theirs = line + strlen(key) + strspn(line + strlen(key), " \t");
    ours += strspn(ours, " \t");
    if (strlen(theirs) != trimmed_length(ours) || strncmp(theirs, ours, strlen(theirs)) != 0)
        return MCL_FAIL(MCL_ERROR_BAD_DATA, "it was made for the %s \"%s\", and this is \"%s\"",
                        key, theirs, ours);
    return CL_SUCCESS;
}

static bool parse_shape(const char *line, sgemm_tuned *tuned) {
    char trans[3];
    int used = 0;
    if (sscanf(line, "shape %10zux%10zux%10zu %2[NT] :%n", &tuned->m, &tuned->n, &tuned->k, trans,
               &used) != 4 ||
        !used || !trans[1])
        return false;
    tuned->trans_a = trans[0] == 'T';
    tuned->trans_b = trans[1] == 'T';
    return tuned->m && tuned->n && tuned->k && mcl_sgemm_config_parse(line + used, &tuned->config);
}

static cl_int parse(char *text, const mcl_device_info *device, sgemm_tuning *tuning) {
    reader in = {.rest = text + (strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0)};
    unsigned version;
    if (sscanf(next_line(&in), HEADING " %9u", &version) != 1)
        return MCL_FAIL(MCL_ERROR_BAD_DATA, "it is not a tuning file");
    if (version != FORMAT_VERSION)
        return MCL_FAIL(MCL_ERROR_BAD_DATA, "it has format %u, and this release reads format %d",
                        version, FORMAT_VERSION);
    MCL_TRY(read_key(&in, "device:", device->name));
    MCL_TRY(read_key(&in, "device version:", device->device_version));
    MCL_TRY(read_key(&in, "driver version:", device->driver_version));

    for (const char *line; strcmp(line = next_line(&in), "end") != 0; tuning->count++) {
        if (!*line)
            return MCL_FAIL(MCL_ERROR_BAD_DATA, "it is cut short");
        if (tuning->count == SGEMM_MAX_TUNED_SHAPES)
            return MCL_FAIL(MCL_ERROR_BAD_DATA, "it has more than %d shapes",
                            SGEMM_MAX_TUNED_SHAPES);
        if (!parse_shape(line, &tuning->shapes[tuning->count]))
            return MCL_FAIL(MCL_ERROR_BAD_DATA, "line %zu is not a shape with valid parameters",
                            in.line_number);
    }
    if (*next_line(&in))
        return MCL_FAIL(MCL_ERROR_BAD_DATA, "line %zu comes after \"end\"", in.line_number);
    return CL_SUCCESS;
}

cl_int mcl_sgemm_tuning_load(const char *path, const mcl_device_info *device,
                             sgemm_tuning *tuning) {
    mcl_scope *scope;
    char *text;
    tuning->count = 0;
    MCL_TRY(mcl_scope_create(NULL, &scope));
    cl_int status = mcl_file_read(scope, path, SGEMM_MAX_TUNING_SIZE, &text, NULL);
    if (status == CL_SUCCESS && parse(text, device, tuning) != CL_SUCCESS) {
        tuning->count = 0;
        status = MCL_FAIL(MCL_ERROR_BAD_DATA, "%s: %s", path, mcl_error_message());
    }
    mcl_scope_destroy(scope);
    return status;
}

typedef struct contents {
    const mcl_device_info *device;
    const sgemm_tuning *tuning;
} contents;

static cl_int write_contents(FILE *stream, void *user) {
    const contents *file = user;
    fprintf(stream, HEADING " %d\ndevice: %s\ndevice version: %s\ndriver version: %s\n",
            FORMAT_VERSION, file->device->name, file->device->device_version,
            file->device->driver_version);
    for (size_t i = 0; i < file->tuning->count; i++) {
        const sgemm_tuned *tuned = &file->tuning->shapes[i];
        char config[128];
        mcl_sgemm_config_format(&tuned->config, config, sizeof config);
        fprintf(stream, "shape %zux%zux%zu %c%c: %s\n", tuned->m, tuned->n, tuned->k,
                tuned->trans_a ? 'T' : 'N', tuned->trans_b ? 'T' : 'N', config);
    }
    fputs("end\n", stream);
    return CL_SUCCESS;
}

cl_int mcl_sgemm_tuning_save(const char *path, const mcl_device_info *device,
                             const sgemm_tuning *tuning) {
    return mcl_file_replace(path, write_contents, &(contents){device, tuning});
}

static double ratio(size_t a, size_t b) {
    return (double)mcl_size_max(a, b) / (double)mcl_size_max(mcl_size_min(a, b), 1);
}

/* 1 for the same shape and more for others, or 0 if it is not near at all. */
static double distance(const sgemm_tuned *tuned, const sgemm_product *product) {
    const double m = ratio(tuned->m, product->a.lines), n = ratio(tuned->n, product->b.lines);
    const double k = ratio(tuned->k, product->k);
    if (tuned->trans_a == product->a.along_k || tuned->trans_b != product->b.along_k || m > NEAR ||
        n > NEAR || k > NEAR)
        return 0;
    return m * n * k;
}

cl_int mcl_sgemm_tuning_put(sgemm_tuning *tuning, const sgemm_product *product,
                            const sgemm_config *config) {
    size_t i = 0;
    while (i < tuning->count && distance(&tuning->shapes[i], product) != 1)
        i++;
    if (i == SGEMM_MAX_TUNED_SHAPES)
        return MCL_FAIL(MCL_ERROR_TOO_LARGE, "a tuning file holds at most %d shapes",
                        SGEMM_MAX_TUNED_SHAPES);
    tuning->shapes[i] = (sgemm_tuned){product->a.lines,    product->b.lines,   product->k,
                                      !product->a.along_k, product->b.along_k, *config};
    tuning->count = mcl_size_max(tuning->count, i + 1);
    return CL_SUCCESS;
}

bool mcl_sgemm_tuning_find(const sgemm_tuning *tuning, const sgemm_product *product,
                           sgemm_config *config) {
    double nearest = 0;
    for (size_t i = 0; i < tuning->count; i++) {
        const double away = distance(&tuning->shapes[i], product);
        if (away > 0 && (nearest == 0 || away < nearest)) {
            nearest = away;
            *config = tuning->shapes[i].config;
            if (away > 1) /* the best split depends on the exact shape */
                config->splits = 0;
        }
    }
    return nearest > 0;
}

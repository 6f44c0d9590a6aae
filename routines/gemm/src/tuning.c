#define _GNU_SOURCE
#include "tuning.h"

#include <malicl/gemm_tune.h>
#include <malicl/tuning_file.h>
#include <stdlib.h>
#include <string.h>

#define NEAR 1.5

static const char *const names[GEMM_FORMS] = {"sgemm", "hgemm", "hgemm_half_sums", "igemm"};

const char *mcl_gemm_tuning_path(const mcl_device_info *device, char *path, size_t size) {
    const char *named = getenv("MALICL_SGEMM_TUNING");
    if (!named || !*named)
        return mcl_tuning_path(device, "sgemm", path, size);
    return (size_t)snprintf(path, size, "%s", named) < size ? path : NULL;
}

/* Reads "64x64x64 NT", which may go on with " batch=256". */
static bool parse_shape(const char *text, gemm_tuned *tuned) {
    char trans[3];
    int used = 0;
    if (!text ||
        sscanf(text, "%10zux%10zux%10zu %2[NT]%n batch=%10zu%n", &tuned->m, &tuned->n, &tuned->k,
               trans, &used, &tuned->batch, &used) < 4 ||
        text[used] || !trans[1])
        return false;
    tuned->trans_a = trans[0] == 'T';
    tuned->trans_b = trans[1] == 'T';
    return tuned->m && tuned->n && tuned->k && tuned->batch;
}

cl_int mcl_gemm_tuning_warn(mcl_scope *scope, gemm_tuning *tuning, const char *outcome) {
    const char *old = tuning->warning ? tuning->warning : "";
    char *text;
    if (asprintf(&text, "%s%s%s; %s", old, *old ? "\n" : "", mcl_error_message(), outcome) < 0)
        return MCL_FAIL(CL_OUT_OF_HOST_MEMORY, "out of host memory");
    MCL_TRY(mcl_scope_own(scope, text, free));
    tuning->warning = text;
    return CL_SUCCESS;
}

cl_int mcl_gemm_tuning_load(mcl_scope *scope, const mcl_device_info *device, const char *path,
                            gemm_tuning *tuning) {
    mcl_tuning_entry *entries;
    const mcl_tuning_entry *bad = NULL;
    size_t entry_count, count = 0, bad_count = 0;
    *tuning = (gemm_tuning){0};
    MCL_TRY(mcl_tuning_read(scope, device, path, &entries, &entry_count));
    if (*mcl_error_message())
        MCL_TRY(mcl_gemm_tuning_warn(scope, tuning, "mend that line, or delete it"));
    gemm_tuned *shapes = mcl_scope_alloc(scope, entry_count + 1, sizeof *shapes);
    if (!shapes)
        return CL_OUT_OF_HOST_MEMORY;
    for (const mcl_tuning_entry *entry = entries; entry < entries + entry_count; entry++) {
        gemm_tuned tuned = {.batch = 1};
        while (tuned.form < GEMM_FORMS && strcmp(entry->name, names[tuned.form]) != 0)
            tuned.form++;
        if (tuned.form == GEMM_FORMS)
            continue;
        if (parse_shape(entry->workload, &tuned) &&
            mcl_gemm_config_parse(entry->parameters, &tuned.config))
            shapes[count++] = tuned;
        else if (bad_count++ == 0)
            bad = entry;
    }
    *tuning = (gemm_tuning){shapes, count, tuning->warning};
    if (!bad)
        return CL_SUCCESS;
    mcl_error_set("%s: \"%s: %s\" is not a shape with valid parameters%s", path,
                  bad->workload ? bad->workload : "", bad->parameters,
                  bad_count > 1 ? ", nor are some later entries" : "");
    return mcl_gemm_tuning_warn(scope, tuning, "tune that shape again, or delete its line");
}

cl_int mcl_gemm_tuning_store(const mcl_device_info *device, const char *path,
                             const gemm_product *product, const gemm_config *config,
                             bool *set_aside) {
    char shape[96], parameters[GEMM_CONFIG_TEXT];
    const int used =
        snprintf(shape, sizeof shape, "%zux%zux%zu %c%c", product->a.lines, product->b.lines,
                 product->k, product->a.along_k ? 'N' : 'T', product->b.along_k ? 'T' : 'N');
    if (product->batch > 1)
        snprintf(shape + used, sizeof shape - (size_t)used, " batch=%zu", product->batch);
    mcl_gemm_config_format(config, parameters);
    const mcl_tuning_entry entry = {
        .name = names[product->form], .workload = shape, .parameters = parameters};
    return mcl_tuning_store(device, path, &entry, set_aside);
}

static double ratio(size_t a, size_t b) {
    return (double)mcl_size_max(a, b) / (double)mcl_size_max(mcl_size_min(a, b), 1);
}

/* 1 for the same shape and more for others, or 0 if it is not near at all. */
static double distance(const gemm_tuned *tuned, const gemm_product *product) {
    const double m = ratio(tuned->m, product->a.lines), n = ratio(tuned->n, product->b.lines);
    const double k = ratio(tuned->k, product->k), batch = ratio(tuned->batch, product->batch);
    if (tuned->form != product->form || tuned->trans_a == product->a.along_k ||
        tuned->trans_b != product->b.along_k || m > NEAR || n > NEAR || k > NEAR || batch > NEAR)
        return 0;
    return m * n * k * batch;
}

gemm_tuned *mcl_gemm_tuning_find(const gemm_tuning *tuning, const gemm_product *product,
                                 gemm_config *config) {
    gemm_tuned *nearest = NULL;
    double least = 0;
    for (size_t i = 0; i < tuning->count; i++) {
        const double away = distance(&tuning->shapes[i], product);
        if (away > 0 && (!nearest || away < least)) {
            nearest = &tuning->shapes[i];
            least = away;
            *config = nearest->config;
            if (away > 1) /* the best split depends on the exact shape */
                config->splits = 0;
        }
    }
    return nearest;
}

#define _GNU_SOURCE
#include "stored.h"

#include "format.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* FNV-1a. Stored files hold these hashes, so this must never change. Carriage returns are left
 * out, so that a checkout on Windows gives the same hash. */
static uint64_t hash_text(uint64_t hash, const char *text) {
    do {
        if (*text != '\r')
            hash = (hash ^ (unsigned char)*text) * 0x100000001B3u;
    } while (*text++);
    return hash;
}

cl_int mcl_tune_locate(mcl_runtime *rt, const mcl_tune_space *space, tune_place *place) {
    char *usual = mcl_scope_alloc(rt->scope, PATH_MAX, 1);
    if (!usual)
        return CL_OUT_OF_HOST_MEMORY;
    place->path = space->path ? space->path : mcl_tuning_path(&rt->device, NULL, usual, PATH_MAX);
    place->entry = (mcl_tuning_entry){.name = space->name ? space->name : space->kernel,
                                      .workload = space->workload,
                                      .parameters = ""};
    if (space->source)
        place->entry.source = hash_text(hash_text(0xCBF29CE484222325u, space->source),
                                        space->options ? space->options : "");
    return mcl_tuning_entry_check(&place->entry);
}

cl_int mcl_tune_recall(mcl_runtime *rt, tune_grid *grid, const tune_place *place, tune_point *point,
                       bool *found) {
    tuning_contents file = {.device = &rt->device};
    *found = false;
    if (!place->path || access(place->path, F_OK) != 0)
        return CL_SUCCESS;
    MCL_TRY(mcl_tuning_load(rt->scope, place->path, &file));
    const mcl_tuning_entry *entry = file.entries, *end = entry + file.count;
    while (entry < end && !mcl_tuning_same_key(entry, &place->entry))
        entry++;
    if (entry == end && file.bad_line) /* which may have been meant for this space */
        return MCL_ERROR_BAD_DATA;
    if (entry == end)
        return CL_SUCCESS;
    if (mcl_tune_grid_find(grid, entry->parameters, false, point) != CL_SUCCESS)
        return MCL_FAIL(MCL_ERROR_BAD_DATA, "%s: %s", place->path, mcl_error_message());
    if (!mcl_tune_grid_allows(grid, point))
        return MCL_FAIL(MCL_ERROR_BAD_DATA, "%s: the constraints forbid %s", place->path,
                        entry->parameters);
    *found = true;
    return CL_SUCCESS;
}

static cl_int realise(mcl_runtime *rt, const tune_grid *grid, const tune_point *point,
                      mcl_tune_variant *variant) {
    MCL_TRY(mcl_tune_grid_variant(grid, point, rt->scope, variant));
    const mcl_kernel_desc desc = {
        .name = grid->space->kernel, .source = grid->space->source, .options = variant->options};
    return desc.name ? mcl_kernel_create(rt, &desc, &variant->kernel) : CL_SUCCESS;
}

static cl_int load(mcl_runtime *rt, mcl_runtime *scratch, const mcl_tune_space *space,
                   mcl_tune_variant *variant) {
    tune_grid grid;
    tune_place place;
    tune_point point;
    bool found;
    MCL_TRY(mcl_tune_grid_create(scratch, space, &grid));
    MCL_TRY(mcl_tune_locate(scratch, space, &place));
    cl_int status = mcl_tune_recall(scratch, &grid, &place, &point, &found);
    if (found && (status = realise(rt, &grid, &point, variant)) == CL_SUCCESS) {
        variant->tuned = true;
        return CL_SUCCESS;
    }

    /* A bad tuning costs only speed, so it is a warning and not a failure. */
    char *warning = NULL;
    if (status != CL_SUCCESS && !(warning = strdup(mcl_error_message())))
        return MCL_FAIL(CL_OUT_OF_HOST_MEMORY, "out of host memory");
    MCL_TRY(mcl_scope_own(rt->scope, warning, free));
    MCL_TRY(realise(rt, &grid, &grid.origin, variant));
    variant->warning = warning;
    return CL_SUCCESS;
}

cl_int mcl_tune_load(mcl_runtime *rt, const mcl_tune_space *space, mcl_tune_variant *variant) {
    mcl_runtime *scratch;
    *variant = (mcl_tune_variant){0};
    MCL_TRY(mcl_runtime_nest(rt, &scratch));
    const cl_int status = load(rt, scratch, space, variant);
    mcl_runtime_destroy(scratch);
    return status;
}

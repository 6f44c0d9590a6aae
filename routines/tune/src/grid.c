#define _GNU_SOURCE
#include "grid.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#define LOCAL "local"

enum {
    LEAST_GROUP = 8,
    MOST_GROUP = 1024
};

long mcl_tune_value(const mcl_tune_variant *variant, const char *name) {
    const size_t length = strlen(name);
    for (const char *word = variant->parameters; *word; word += strspn(word, " ")) {
        if (strncmp(word, name, length) == 0 && word[length] == '=') {
            const char *text = word + length + 1;
            char *end;
            const long value = strtol(text, &end, 10);
            return end == text + strcspn(text, " ") ? value : 0;
        }
        word += strcspn(word, " ");
    }
    return 0;
}

/* Reads "auto", "64" or "16x4". */
static bool read_local(const char *text, size_t local[3]) {
    memset(local, 0, 3 * sizeof *local);
    if (strcmp(text, "auto") == 0)
        return true;
    for (size_t d = 0; d < 3 && isdigit((unsigned char)*text); d++) {
        char *end;
        local[d] = strtoul(text, &end, 10);
        if (local[d] == 0 || *end != 'x')
            return local[d] != 0 && *end == '\0';
        text = end + 1;
    }
    return false;
}

static cl_int check_value(const tune_axis *axis, const char *value) {
    size_t local[3];
    if (strcmp(axis->name, LOCAL) == 0 && !read_local(value, local))
        return MCL_FAIL(CL_INVALID_VALUE,
                        "\"%s\" is not a work-group size such as 64, 16x4 or auto", value);
    for (const char *c = value; *c; c++)
        if (!isgraph((unsigned char)*c) || strchr("\"'\\", *c))
            return MCL_FAIL(CL_INVALID_VALUE,
                            "the value \"%s\" of %s has a space, a quote or a backslash, or is not "
                            "ASCII",
                            value, axis->name);
    return CL_SUCCESS;
}

static char *copy_of(mcl_scope *scope, const char *text) {
    char *copy = mcl_scope_alloc(scope, strlen(text) + 1, 1);
    return copy ? memcpy(copy, text, strlen(text) + 1) : NULL;
}

/* Finds a value on an axis, or adds it. The text must last as long as the grid. */
static cl_int place(tune_axis *axis, const char *value, bool extend, uint16_t *index) {
    for (*index = 0; *index < axis->count; ++*index)
        if (strcmp(axis->values[*index], value) == 0)
            return CL_SUCCESS;
    if (!extend)
        return MCL_FAIL(MCL_ERROR_BAD_DATA, "%s is not a value of %s", value, axis->name);
    if (axis->count == MCL_TUNE_MAX_VALUES)
        return MCL_FAIL(MCL_ERROR_TOO_LARGE, "%s has more than %d values", axis->name,
                        MCL_TUNE_MAX_VALUES);
    MCL_TRY(check_value(axis, value));
    axis->values[axis->count++] = value;
    return CL_SUCCESS;
}

static tune_axis *axis_named(tune_grid *grid, const char *name) {
    for (size_t a = 0; a < grid->axis_count; a++)
        if (strcmp(grid->axes[a].name, name) == 0)
            return &grid->axes[a];
    return NULL;
}

static cl_int add_axis(tune_grid *grid, const char *name, const char *values, bool defined) {
    tune_axis *axis = &grid->axes[grid->axis_count++];
    char *rest = copy_of(grid->scope, values);
    *axis = (tune_axis){name, defined,
                        mcl_scope_alloc(grid->scope, MCL_TUNE_MAX_VALUES, sizeof *axis->values), 0};
    if (!rest || !axis->values)
        return CL_OUT_OF_HOST_MEMORY;
    while (rest) {
        uint16_t index;
        char *value = strsep(&rest, ",");
        MCL_TRY(place(axis, value + strspn(value, " "), true, &index));
    }
    return CL_SUCCESS;
}

static cl_int add_parameter(tune_grid *grid, const mcl_tune_parameter *parameter) {
    const char *name = parameter->name ? parameter->name : "", *end = name;
    while (isalnum((unsigned char)*end) || *end == '_')
        end++;
    if (*end || end == name || isdigit((unsigned char)*name) || strcmp(name, LOCAL) == 0)
        return MCL_FAIL(CL_INVALID_VALUE, "\"%s\" cannot be a parameter's name", name);
    if (axis_named(grid, name))
        return MCL_FAIL(CL_INVALID_VALUE, "the parameter %s is listed twice", name);
    if (!parameter->values)
        return MCL_FAIL(CL_INVALID_VALUE, "the parameter %s has no values", name);
    return add_axis(grid, name, parameter->values, !parameter->host_only);
}

/* Lists the powers of two by their count of work-items, so that neighbours in the list are alike.
 * The widest comes first, since rows are the usual way for memory to run. */
static void list_locals(const mcl_device_info *device, cl_uint dimensions, char *text,
                        size_t size) {
    const size_t *most = device->max_work_item_sizes;
    size_t used = (size_t)snprintf(text, size, "auto");
    for (size_t items = LEAST_GROUP; items <= mcl_size_min(device->max_work_group_size, MOST_GROUP);
         items *= 2) {
        for (size_t z = 1; z <= (dimensions > 2 ? items : 1); z *= 2) {
            for (size_t y = 1; y <= (dimensions > 1 ? items / z : 1); y *= 2) {
                const size_t sizes[3] = {items / y / z, y, z};
                if (sizes[0] > most[0] || y > most[1] || z > most[2])
                    continue;
                for (size_t d = 0; d < mcl_size_min(dimensions, 3); d++)
                    used += (size_t)snprintf(text + used, size - used, "%c%zu", d ? 'x' : ',',
                                             sizes[d]);
            }
        }
    }
}

cl_int mcl_tune_grid_create(mcl_runtime *rt, const mcl_tune_space *space, tune_grid *grid) {
    char locals[4096]; /* 276 sizes at the most, of up to 10 characters */
    *grid = (tune_grid){.scope = rt->scope, .space = space};
    if (space->kernel && !space->source)
        return MCL_FAIL(CL_INVALID_VALUE, "the kernel %s has no source", space->kernel);
    if (space->parameter_count > MCL_TUNE_MAX_PARAMETERS)
        return MCL_FAIL(MCL_ERROR_TOO_LARGE, "a space has at most %d parameters",
                        MCL_TUNE_MAX_PARAMETERS);
    if (space->dimensions > 3)
        return MCL_FAIL(CL_INVALID_WORK_DIMENSION, "a launch has at most 3 dimensions");
    if (space->locals && space->dimensions)
        return MCL_FAIL(CL_INVALID_VALUE, "give a space either `locals` or `dimensions`");
    for (size_t i = 0; i < space->parameter_count; i++)
        MCL_TRY(add_parameter(grid, &space->parameters[i]));
    if (space->locals) {
        MCL_TRY(add_axis(grid, LOCAL, space->locals, false));
    } else if (space->dimensions) {
        list_locals(&rt->device, space->dimensions, locals, sizeof locals);
        MCL_TRY(add_axis(grid, LOCAL, locals, false));
    }
    tune_point origin;
    MCL_TRY(mcl_tune_grid_find(grid, space->defaults ? space->defaults : "", true, &origin));
    grid->origin = origin;
    return CL_SUCCESS;
}

cl_int mcl_tune_grid_find(tune_grid *grid, const char *text, bool extend, tune_point *point) {
    char *copy = copy_of(grid->scope, text), *rest;
    if (!copy)
        return CL_OUT_OF_HOST_MEMORY;
    *point = grid->origin;
    for (char *value = strtok_r(copy, " \t", &rest); value; value = strtok_r(NULL, " \t", &rest)) {
        const char *name = strsep(&value, "=");
        tune_axis *axis = axis_named(grid, name);
        if (!axis || !value)
            return MCL_FAIL(extend ? CL_INVALID_VALUE : MCL_ERROR_BAD_DATA,
                            "in \"%s\", %s is not NAME=VALUE for a parameter of the space", text,
                            name);
        MCL_TRY(place(axis, value, extend, &point->at[axis - grid->axes]));
    }
    return CL_SUCCESS;
}

cl_int mcl_tune_grid_variant(const tune_grid *grid, const tune_point *point, mcl_scope *scope,
                             mcl_tune_variant *variant) {
    const char *fixed = grid->space->options ? grid->space->options : "";
    size_t size = 1;
    for (size_t a = 0; a < grid->axis_count; a++)
        size += strlen(grid->axes[a].name) + strlen(grid->axes[a].values[point->at[a]]) + 4;
    char *parameters = mcl_scope_alloc(scope, size, 1);
    char *options = mcl_scope_alloc(scope, size + strlen(fixed), 1);
    if (!parameters || !options)
        return CL_OUT_OF_HOST_MEMORY;
    *variant = (mcl_tune_variant){.parameters = parameters, .options = options};

    options = stpcpy(options, fixed);
    for (size_t a = 0; a < grid->axis_count; a++) {
        const char *name = grid->axes[a].name, *value = grid->axes[a].values[point->at[a]];
        parameters += sprintf(parameters, "%s%s=%s", a ? " " : "", name, value);
        if (grid->axes[a].defined && *value)
            options += sprintf(options, "%s-D%s=%s", *variant->options ? " " : "", name, value);
        if (strcmp(name, LOCAL) == 0)
            read_local(value, variant->local);
    }
    return CL_SUCCESS;
}

bool mcl_tune_grid_allows(const tune_grid *grid, const tune_point *point) {
    mcl_scope *scope = NULL;
    mcl_tune_variant variant;
    if (!grid->space->allow)
        return true;
    const bool allowed = mcl_scope_create(NULL, &scope) == CL_SUCCESS &&
                         mcl_tune_grid_variant(grid, point, scope, &variant) == CL_SUCCESS &&
                         grid->space->allow(&variant, grid->space->allow_user);
    mcl_scope_destroy(scope);
    return allowed;
}

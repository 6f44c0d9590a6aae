/* Gives a model's inputs their sizes and their numbers. */
#include "run.h"

#include <malicl/half.h>

#include <float.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

/* Returns the value in NAME=VALUE if `text` is for this name. A name can have a "=" of its own. */
static const char *value_for(const char *name, const char *text) {
    const size_t length = strlen(name);
    return strncmp(text, name, length) == 0 && text[length] == '=' ? text + length + 1 : NULL;
}

static cl_int fail_with_names(const mcl_net_info *net, const char *flag, const char *text) {
    char names[512] = "";
    for (size_t i = 0, used = 0; i < net->input_count; i++, used = strlen(names))
        snprintf(names + used, sizeof names - used, "%s\"%s\"", i ? ", " : "",
                 run_plain(net->inputs[i].name).text);
    return MCL_FAIL(SAMPLE_BAD_USAGE,
                    "%s %s is for no input, or for one that was given already: the model has %s",
                    flag, text, *names ? names : "none");
}

/* A use with no name goes to the first input that has no value yet. */
static cl_int assign(const mcl_net_info *net, const char *flag, const run_list *list,
                     const char **values) {
    bool named[MOST_INPUTS] = {0};
    for (size_t use = 0; use < list->count; use++)
        for (size_t i = 0; i < net->input_count && !named[use]; i++)
            if (!values[i]) {
                values[i] = value_for(net->inputs[i].name, list->texts[use]);
                named[use] = values[i];
            }
    for (size_t use = 0, i = 0; use < list->count; use++) {
        const char *text = list->texts[use];
        if (named[use])
            continue;
        while (i < net->input_count && values[i])
            i++;
        if (i == net->input_count || (strchr(text, '=') && access(text, F_OK) != 0))
            return fail_with_names(net, flag, text);
        values[i] = text;
    }
    return CL_SUCCESS;
}

static cl_int read_shape(const char *text, mcl_net_input *input) {
    double sizes[MCL_NET_MAX_RANK];
    input->rank = 1;
    for (const char *c = text; *c; c++)
        input->rank += *c == ',';
    bool good = input->rank <= MCL_NET_MAX_RANK &&
                option_read_numbers(text, sizes, (size_t)input->rank) == CL_SUCCESS;
    for (int i = 0; good && i < input->rank; i++) {
        good = sizes[i] >= 1 && sizes[i] <= INT32_MAX && sizes[i] == floor(sizes[i]);
        input->shape[i] = good ? (size_t)sizes[i] : 0;
    }
    return good ? CL_SUCCESS
                : MCL_FAIL(SAMPLE_BAD_USAGE,
                           "--shape takes up to %d whole sizes, such as 1,3,224,224, not \"%s\"",
                           MCL_NET_MAX_RANK, text);
}

static cl_int take_shape(const npy_file *file, mcl_net_input *input) {
    const npy_array *array = &file->array;
    if (input->rank && ((size_t)input->rank != array->axes ||
                        memcmp(input->shape, array->shape, array->axes * sizeof(size_t)) != 0))
        return MCL_FAIL(SAMPLE_BAD_USAGE, "%s is %s, but --shape says %s", file->path,
                        run_spell(array->shape, array->axes).text,
                        run_spell(input->shape, (size_t)input->rank).text);
    input->rank = (int)array->axes;
    memcpy(input->shape, array->shape, sizeof input->shape);
    return CL_SUCCESS;
}

static cl_int choose_shape(mcl_scope *scope, const mcl_net_port *port, const char *path,
                           const char *shape, npy_file *file, mcl_net_input *input) {
    if (shape)
        MCL_TRY(read_shape(shape, input));
    if (path) {
        const unsigned types = port->type == MCL_U8 ? NPY_U8 : NPY_F32 | NPY_F16 | NPY_F64;
        MCL_TRY(npy_open(scope, path, types, port->rank != 0, NPY_MAX_AXES, file));
        return take_shape(file, input);
    }
    bool open = port->rank < 0;
    for (int i = 1; i < port->rank; i++)
        open |= port->shape[i] < 0;
    if (open && !shape)
        return MCL_FAIL(SAMPLE_BAD_USAGE,
                        "the input \"%s\" has open sizes: give them with --shape, as in --shape "
                        "1,3,224,224, or give --input",
                        run_plain(port->name).text);
    return CL_SUCCESS;
}

static void store(const mcl_net_tensor *input, void *to, size_t i, double value) {
    if (input->type == MCL_U8)
        ((uint8_t *)to)[i] = (uint8_t)value;
    else if (input->type == MCL_F16)
        ((cl_half *)to)[i] = cl_half_from_double(value, CL_HALF_RTE);
    else
        ((float *)to)[i] = (float)value;
}

static cl_int fill(mcl_runtime *rt, const mcl_net_tensor *input, npy_file *file, uint64_t seed) {
    mcl_mapping mapping;
    void *values = file->path ? mcl_scope_alloc(rt->scope, npy_bytes(&file->array), 1) : NULL;
    if (file->path)
        MCL_TRY(values ? npy_read_row_major(file, values) : CL_OUT_OF_HOST_MEMORY);
    MCL_TRY(mcl_map(rt, input->buffer, CL_MAP_WRITE_INVALIDATE_REGION, &mapping));
    for (size_t i = 0; i < input->size / mcl_type_size(input->type); i++) {
        const double value = values                  ? npy_value(file->array.type, values, i)
                             : input->type == MCL_U8 ? sample_random(&seed) >> 24
                                                     : (double)sample_random_float(&seed);
        if (isfinite(value) && fabs(value) > (input->type == MCL_F16 ? 65504 : FLT_MAX))
            return MCL_FAIL(MCL_ERROR_BAD_DATA, "%s holds %g, past the range of the input's %s",
                            file->path, value, mcl_type_name(input->type));
        store(input, mapping.data, i, value);
    }
    mcl_scope_release(rt->scope, values);
    return mcl_unmap(rt, &mapping);
}

cl_int run_prepare(mcl_runtime *rt, mcl_net *net, const run_list *files, const run_list *shapes,
                   mcl_net_plan **plan, double *planned_ms) {
    const mcl_net_info *info = mcl_net_info_of(net);
    const char *paths[MOST_INPUTS] = {0}, *sizes[MOST_INPUTS] = {0};
    npy_file opened[MOST_INPUTS] = {0};
    mcl_net_input inputs[MOST_INPUTS] = {0};
    if (info->input_count > MOST_INPUTS)
        return MCL_FAIL(MCL_ERROR_TOO_LARGE, "the model has %zu inputs, past the limit of %d",
                        info->input_count, MOST_INPUTS);
    MCL_TRY(assign(info, "--input", files, paths));
    MCL_TRY(assign(info, "--shape", shapes, sizes));
    for (size_t i = 0; i < info->input_count; i++)
        MCL_TRY(
            choose_shape(rt->scope, &info->inputs[i], paths[i], sizes[i], &opened[i], &inputs[i]));
    MCL_TRY(mcl_net_plan_create(net, &(mcl_net_plan_desc){inputs, info->input_count}, plan));
    *planned_ms = mcl_clock_ms();
    for (size_t i = 0; i < info->input_count; i++)
        MCL_TRY(fill(rt, &mcl_net_plan_info_of(*plan)->inputs[i], &opened[i], i + 1));
    return CL_SUCCESS;
}

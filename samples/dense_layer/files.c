/* --x, --w, --bias and -o: a layer in NumPy's .npy files. */
#include "job.h"

static const npy_type npy_types[] = {[MCL_F32] = NPY_F32,
                                     [MCL_F16] = NPY_F16,
                                     [MCL_I8] = NPY_I8,
                                     [MCL_U8] = NPY_U8,
                                     [MCL_I32] = NPY_I32};

static mcl_type type_of(const npy_file *file) {
    mcl_type type = MCL_F32;
    while (npy_types[type] != file->array.type)
        type++;
    return type;
}

static cl_int open_part(mcl_runtime *rt, job *j, part which, unsigned types) {
    const size_t least_axes = which == PART_BIAS ? 1 : 2;
    return npy_open(rt->scope, j->paths[which], types, least_axes, least_axes + 1,
                    &j->files[which]);
}

/* As in numpy.matmul, an operand with one matrix serves the whole batch. */
static cl_int take_shapes(job *j, const npy_array *x, const npy_array *w) {
    mcl_gemm_args *layer = &j->layer;
    const size_t x_batch = x->axes == 3 ? x->shape[0] : 1, w_batch = w->axes == 3 ? w->shape[0] : 1;
    layer->a.shared = x_batch == 1;
    layer->b.shared = w_batch == 1;
    layer->batch = x_batch == 1 ? w_batch : x_batch;
    layer->m = x->shape[x->axes - 2];
    layer->k = x->shape[x->axes - 1];
    layer->n = w->shape[w->axes - 1];
    if (w->shape[w->axes - 2] != layer->k)
        return MCL_FAIL(MCL_ERROR_BAD_DATA,
                        "the shapes do not match: X is %zux%zu, but W is %zux%zu%s", layer->m,
                        layer->k, w->shape[w->axes - 2], layer->n,
                        layer->n == layer->k ? "; save W transposed" : "");
    if (!layer->b.shared && w_batch != layer->batch)
        return MCL_FAIL(MCL_ERROR_BAD_DATA, "the batches do not match: X has %zu, but W has %zu",
                        x_batch, w_batch);
    j->y = (npy_array){.axes = 3, .shape = {layer->batch, layer->m, layer->n}};
    if (x->axes == 2 && w->axes == 2)
        j->y = (npy_array){.axes = 2, .shape = {layer->m, layer->n}};
    return CL_SUCCESS;
}

cl_int files_open(mcl_runtime *rt, job *j) {
    mcl_gemm_args *layer = &j->layer;
    MCL_TRY(open_part(rt, j, PART_X, NPY_F32 | NPY_F16 | NPY_I8 | NPY_U8));
    const npy_type x_type = j->files[PART_X].array.type;
    const bool integers = x_type == NPY_I8 || x_type == NPY_U8;
    MCL_TRY(open_part(rt, j, PART_W, integers ? NPY_I8 | NPY_U8 : x_type));
    layer->a.type = type_of(&j->files[PART_X]);
    layer->b.type = type_of(&j->files[PART_W]);
    layer->c.type = integers ? MCL_I32 : layer->a.type;
    MCL_TRY(take_shapes(j, &j->files[PART_X].array, &j->files[PART_W].array));

    if (j->type_given && j->type != (integers ? MCL_I8 : layer->a.type))
        return MCL_FAIL(SAMPLE_BAD_USAGE,
                        "%s holds %s, which does not go with --type or --half-sums",
                        j->paths[PART_X], npy_type_name(x_type));
    j->type = layer->a.type;
    if (integers && (layer->activation == MCL_GELU || layer->activation == MCL_SILU))
        return MCL_FAIL(SAMPLE_BAD_USAGE, "8-bit files give int32, so gelu and silu do not apply");
    if (!j->paths[PART_BIAS])
        return CL_SUCCESS;

    MCL_TRY(open_part(rt, j, PART_BIAS, integers ? NPY_I32 : x_type | NPY_F32));
    layer->bias.type = type_of(&j->files[PART_BIAS]);
    const npy_array *bias = &j->files[PART_BIAS].array;
    if (bias->axes == 2 && bias->shape[0] != 1)
        return MCL_FAIL(MCL_ERROR_BAD_DATA, "the bias has %zu rows, but it must be one row",
                        bias->shape[0]);
    if (bias->shape[bias->axes - 1] != layer->n)
        return MCL_FAIL(MCL_ERROR_BAD_DATA, "the bias has %zu values, but W has %zu columns",
                        bias->shape[bias->axes - 1], layer->n);
    return CL_SUCCESS;
}

cl_int files_save(const job *j, mcl_type type, const void *y) {
    npy_array array = j->y;
    array.type = npy_types[type];
    return npy_write(j->output, &array, y);
}

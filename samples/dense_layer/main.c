/* Runs one dense layer of a neural network, Y = activation(X * W + bias), in float32, fp16 and
 * int8. The options, the .npy files, the made-up layer and the printing are in job.h. */
#include "job.h"

#include <malicl/gemm_verify.h>

/* Step 1: choose the types. The same call serves every type. Only these fields differ. */
static void choose_types(mcl_gemm_args *layer, mcl_type type) {
    layer->a.type = layer->b.type = layer->c.type = layer->bias.type = type;
    if (type == MCL_I8) {
        /* The products and the bias are summed exactly in int32. The scales of X and of W's column
         * then turn the sum into a real number again. */
        layer->bias.type = MCL_I32;
        layer->c.type = MCL_F32;
        layer->quantization.a_scale = EXAMPLE_X_SCALE;
    }
}

static cl_int create(mcl_runtime *rt, size_t count, mcl_type type, cl_mem *buffer) {
    const mcl_buffer_desc desc = {.size = mcl_size_mul(count, mcl_type_size(type))};
    return mcl_buffer_create(rt, &desc, buffer);
}

/* Step 2: create buffers that the CPU and the GPU share, and write the values straight in. */
static cl_int create_input(mcl_runtime *rt, job *j, const mcl_gemm_args *layer, part which,
                           size_t count, mcl_type type, cl_mem *buffer) {
    mcl_mapping mapping;
    MCL_TRY(create(rt, count, type, buffer));
    MCL_TRY(mcl_map(rt, *buffer, CL_MAP_WRITE_INVALIDATE_REGION, &mapping));
    if (j->paths[PART_X])
        MCL_TRY(npy_read_row_major(&j->files[which], mapping.data));
    else
        example_fill(layer, which, mapping.data, count);
    return mcl_unmap(rt, &mapping);
}

static cl_int create_buffers(mcl_runtime *rt, job *j, mcl_gemm_args *l) {
    const bool made_up = !j->paths[PART_X];
    const size_t x = mcl_size_mul(mcl_size_mul(l->m, l->k), l->a.shared ? 1 : l->batch);
    const size_t w = mcl_size_mul(mcl_size_mul(l->k, l->n), l->b.shared ? 1 : l->batch);
    const size_t y = mcl_size_mul(mcl_size_mul(l->m, l->n), l->batch);
    MCL_TRY(create(rt, y, l->c.type, &l->c.buffer));
    MCL_TRY(create_input(rt, j, l, PART_X, x, l->a.type, &l->a.buffer));
    MCL_TRY(create_input(rt, j, l, PART_W, w, l->b.type, &l->b.buffer));
    if (made_up || j->paths[PART_BIAS])
        MCL_TRY(create_input(rt, j, l, PART_BIAS, l->n, l->bias.type, &l->bias.buffer));
    if (made_up && l->b.type == MCL_I8)
        MCL_TRY(
            create_input(rt, j, l, PART_SCALES, l->n, MCL_F32, &l->quantization.b_scales.buffer));
    return CL_SUCCESS;
}

/* Step 3: run the layer. One call does the whole batch. It adds the bias and applies the activation
 * as it stores Y, so Y is written once and never read back. */
static cl_int forward(void *user) {
    const layer_run *r = user;
    return mcl_gemm_enqueue(r->plan, &r->layer);
}

/* A layer's weights never change, so they are put into the kernel's order only once. */
static cl_int prepare(mcl_runtime *rt, const job *j, layer_run *r) {
    MCL_TRY(mcl_gemm_plan_create(rt, &(mcl_gemm_desc){.tuning_path = j->tuning.file}, &r->plan));
    if (mcl_gemm_plan_warning(r->plan))
        fprintf(stderr, "dense_layer: warning: %s\n", mcl_gemm_plan_warning(r->plan));
    if (r->layer.b.shared) {
        mcl_gemm_packed *weights;
        MCL_TRY(mcl_gemm_packed_create(r->plan, &r->layer, &weights));
        r->layer.packed_b = weights;
    }
    return mcl_gemm_choose(r->plan, &r->layer, &r->choice);
}

/* Step 4: look at Y in two ways. The reference has the same rounded inputs as the GPU, so it checks
 * the kernel. example_error has the inputs before rounding, so it measures what the type costs. */
static cl_int run_and_check(mcl_runtime *rt, const job *j, layer_run *r) {
    mcl_gemm_reference *reference;
    MCL_TRY(mcl_gemm_reference_create(rt, &r->layer, &reference));
    MCL_TRY(forward(r));
    MCL_TRY(mcl_gemm_reference_check(reference, NULL));

    mcl_mapping y;
    MCL_TRY(mcl_map(rt, r->layer.c.buffer, CL_MAP_READ, &y));
    if (!j->paths[PART_X])
        r->error = example_error(&r->layer, y.data);
    if (j->output)
        MCL_TRY(files_save(j, r->layer.c.type, y.data));
    return mcl_unmap(rt, &y);
}

/* Step 5: time whole calls by the host's clock, and then the kernels alone. */
static cl_int time_layer(sample *s, layer_run *r) {
    MCL_TRY(sample_time(s, &r->call_ms, forward, r));
    double kernel_ms;
    mcl_gemm_args timed = r->layer;
    timed.kernel_ms = &kernel_ms;
    MCL_TRY(mcl_gemm_enqueue(r->plan, &timed));
    s->kernel_ms += kernel_ms;
    return CL_SUCCESS;
}

/* A nested runtime releases one type's buffers before the next type makes its own. */
static cl_int run_type(sample *s, job *j, mcl_type type, bool half_sums, layer_run *r) {
    *r = (layer_run){.layer = j->layer};
    r->layer.half_sums = half_sums;
    if (!j->paths[PART_X])
        choose_types(&r->layer, type);

    mcl_runtime *rt;
    MCL_TRY(mcl_runtime_nest(s->rt, &rt));
    MCL_TRY(create_buffers(rt, j, &r->layer));
    if (r->layer.batch == 0) /* an empty batch from a file; the library takes 0 to mean 1 */
        r->layer.m = r->layer.n = 0;
    MCL_TRY(tuning_search(s, &j->tuning, &r->layer, false));
    MCL_TRY(prepare(rt, j, r));
    MCL_TRY(run_and_check(rt, j, r));
    MCL_TRY(time_layer(s, r));
    mcl_runtime_destroy(rt);
    return CL_SUCCESS;
}

static cl_int run(sample *s, void *settings) {
    job *j = settings;
    layer_run runs[4];
    if (j->paths[PART_X])
        MCL_TRY(files_open(s->rt, j));
    if (j->table) {
        MCL_TRY(run_type(s, j, MCL_F32, false, &runs[0]));
        MCL_TRY(run_type(s, j, MCL_F16, false, &runs[1]));
        MCL_TRY(run_type(s, j, MCL_F16, true, &runs[2]));
        MCL_TRY(run_type(s, j, MCL_I8, false, &runs[3]));
    } else {
        MCL_TRY(run_type(s, j, j->type, j->layer.half_sums, &runs[0]));
    }
    results_report(s->out, j, runs, j->table ? MCL_COUNT(runs) : 1);
    return CL_SUCCESS;
}

int main(int argc, char **argv) {
    return job_main(argc, argv, run);
}

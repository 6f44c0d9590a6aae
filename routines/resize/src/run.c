#include "run.h"

/* Frees `values`, which is NULL if there was no memory for it. */
static cl_int upload(mcl_runtime *rt, void *values, size_t size, cl_mem *buffer) {
    if (!values)
        return CL_OUT_OF_HOST_MEMORY;
    const mcl_buffer_desc desc = {
        .size = size, .access = CL_MEM_READ_ONLY, .device_only = true, .data = values};
    MCL_TRY(mcl_buffer_create(rt, &desc, buffer));
    mcl_scope_release(rt->scope, values);
    return CL_SUCCESS;
}

cl_int mcl_resize_upload_tables(resize_job *job) {
    if (resize_uses_texture_unit(&job->work.desc))
        return CL_SUCCESS;
    mcl_runtime *rt = job->rt;
    const resize_axis *x = &job->work.x, *y = &job->work.y;
    const size_t rows = job->recipe.source_rows, steps = job->recipe.steps;
    MCL_TRY(upload(rt, mcl_resize_interleave(rt->scope, x),
                   x->to * mcl_size_round_up(x->taps, 4) * sizeof(cl_int), &job->column_weights));
    if (rows)
        MCL_TRY(upload(rt, mcl_resize_source_rows(rt->scope, y, rows),
                       rows * sizeof(resize_source_row), &job->row_weights));
    else if (steps)
        MCL_TRY(upload(rt, mcl_resize_step_rows(rt->scope, y, steps),
                       steps * sizeof(resize_step_rows), &job->row_weights));
    else
        MCL_TRY(upload(rt, y->weights, y->to * y->taps * sizeof(cl_int), &job->row_weights));
    MCL_TRY(upload(rt, x->first, x->to * sizeof(cl_int), &job->columns));
    return upload(rt, y->first, y->to * sizeof(cl_int), &job->rows);
}

static cl_int run_pass(mcl_sequence *sequence, const resize_job *job, const resize_pass *pass,
                       const resize_surface *src, const resize_surface *dst) {
    const mcl_resize_desc *desc = &job->work.desc;
    mcl_variant variant = job->recipe.program;
    variant.name = pass->kernel;
    if (resize_uses_texture_unit(desc)) {
        const double x = (double)desc->src_width / (double)desc->dst_width;
        const double y = (double)desc->src_height / (double)desc->dst_height;
        const cl_float2 scale = {{(float)x, (float)y}};
        const cl_float2 rest = {{(float)(x - scale.s[0]), (float)(y - scale.s[1])}};
        return mcl_sequence_launch(sequence, &variant, &pass->launch,
                                   MCL_ARGS(mcl_arg_mem(src->mem), mcl_arg_mem(dst->mem),
                                            mcl_arg_bytes(&scale, sizeof scale),
                                            mcl_arg_bytes(&rest, sizeof rest)));
    }
    const cl_int2 src_size = {{(cl_int)desc->src_width, (cl_int)desc->src_height}};
    const cl_int2 dst_size = {{(cl_int)desc->dst_width, (cl_int)desc->dst_height}};
    const cl_int2 taps = {{(cl_int)job->work.x.taps, (cl_int)job->work.y.taps}};
    const mcl_arg args[] = {
        mcl_arg_mem(src->mem),
        mcl_arg_bytes(&src->layout, sizeof src->layout),
        mcl_arg_mem(dst->mem),
        mcl_arg_bytes(&dst->layout, sizeof dst->layout),
        mcl_arg_bytes(&src_size, sizeof src_size),
        mcl_arg_bytes(&dst_size, sizeof dst_size),
        mcl_arg_bytes(&taps, sizeof taps),
        mcl_arg_mem(job->columns),
        mcl_arg_mem(job->column_weights),
        mcl_arg_mem(job->rows),
        mcl_arg_mem(job->row_weights),
        pass->strip ? mcl_arg_int((cl_int)pass->strip) : mcl_arg_local(pass->local_bytes),
    };
    const size_t count = MCL_COUNT(args) - (pass->strip || pass->local_bytes ? 0 : 1);
    return mcl_sequence_launch(sequence, &variant, &pass->launch, args, count);
}

cl_int mcl_resize_run(mcl_sequence *sequence, const resize_job *job, const resize_surface *src,
                      const resize_surface *dst) {
    const resize_recipe *recipe = &job->recipe;
    if (recipe->pass_count == 1)
        return run_pass(sequence, job, &recipe->passes[0], src, dst);
    resize_surface scratch = {.layout = {{0, (cl_uint)recipe->scratch_pitch}}};
    MCL_TRY(mcl_sequence_scratch(sequence, 0, &recipe->scratch, &scratch.mem));
    MCL_TRY(run_pass(sequence, job, &recipe->passes[0], src, &scratch));
    return run_pass(sequence, job, &recipe->passes[1], &scratch, dst);
}

/* The search for a product's fastest config, through malicl::tune. */
#include "plan.h"

#include <CL/cl_half.h>
#include <limits.h>
#include <malicl/gemm_tune.h>
#include <malicl/gemm_verify.h>
#include <malicl/tune.h>
#include <string.h>

enum {
    DEFAULT_SIZE = 1024,
    MAX_SEEDS = 64
};

/* The tuner's spelling of a config starts so, and then goes on as mcl_gemm_config_format's. */
#define KERNEL "kernel="

/* The first value of each is the one that a kernel which does not use it has. */
static const mcl_tune_parameter parameters[] = {
    {"kernel", "tile,packed,image", .host_only = true},
    {"rows", "1,2,3,4,5,6,8,12,16", .host_only = true},
    {"cols", "1,2,4,8,12,16,24,32,48,64", .host_only = true},
    {"group_x", "0,1,2,4,8,16,32,64", .host_only = true},
    {"group_y", "0,1,2,4,8,16,32,64,128", .host_only = true},
    {"depth", "0,1,2,4,8,16,32,128,256,512", .host_only = true},
    {"vector", "0,4,8,16", .host_only = true},
    {"images", "0,1,2", .host_only = true},
    {"splits", "0,1,2,3,4,6,8,12,16,32", .host_only = true},
};

/* A product of random matrices, on which configs are checked and timed. */
typedef struct problem {
    mcl_gemm_args args;
    mcl_gemm_reference *reference;
} problem;

typedef struct tuner {
    mcl_runtime *rt;
    mcl_gemm_plan *plan;
    problem full, probe; /* the probe is small and has odd sizes, which test the edges */
    gemm_product product;
    char texts[MAX_SEEDS][sizeof KERNEL + GEMM_CONFIG_TEXT];
    const char *seeds[MAX_SEEDS]; /* the first is the default */
    size_t seed_count;
} tuner;

static cl_int make_random(mcl_runtime *rt, size_t count, uint32_t state, mcl_gemm_matrix *matrix) {
    mcl_mapping mapping;
    const mcl_buffer_desc desc = {.size = mcl_size_mul(count, mcl_type_size(matrix->type))};
    MCL_TRY(mcl_buffer_create(rt, &desc, &matrix->buffer));
    MCL_TRY(mcl_map(rt, matrix->buffer, CL_MAP_WRITE_INVALIDATE_REGION, &mapping));
    for (size_t i = 0; i < count; i++) {
        state = state * 1664525 + 1013904223;
        const float value = (float)(state >> 8) / (1 << 23) - 1;
        if (matrix->type == MCL_F16)
            ((cl_half *)mapping.data)[i] = cl_half_from_float(value, CL_HALF_RTE);
        else if (matrix->type == MCL_I8)
            ((cl_uchar *)mapping.data)[i] = (cl_uchar)(state >> 24);
        else
            ((float *)mapping.data)[i] = value;
    }
    return mcl_unmap(rt, &mapping);
}

static cl_int make_problem(mcl_runtime *rt, problem *p) {
    mcl_gemm_args *args = &p->args;
    MCL_TRY(make_random(rt, args->m * args->k * args->batch, 1, &args->a));
    MCL_TRY(make_random(rt, args->k * args->n * args->batch, 2, &args->b));
    MCL_TRY(make_random(rt, args->m * args->n * args->batch, 3, &args->c));
    return mcl_gemm_reference_create(rt, args, &p->reference);
}

static void describe_problems(const mcl_gemm_tune_desc *desc, tuner *t) {
    const mcl_type type = desc->type == MCL_U8 ? MCL_I8 : desc->type;
    mcl_gemm_args *full = &t->full.args, *probe = &t->probe.args;
    *full = (mcl_gemm_args){.m = desc->m ? desc->m : DEFAULT_SIZE,
                            .n = desc->n ? desc->n : DEFAULT_SIZE,
                            .k = desc->k ? desc->k : DEFAULT_SIZE,
                            .batch = mcl_size_max(desc->batch, 1),
                            .column_major = desc->column_major,
                            .trans_a = desc->trans_a,
                            .trans_b = desc->trans_b,
                            .half_sums = desc->half_sums,
                            .alpha = 1,
                            .a.type = type,
                            .a.shared = desc->shared_a,
                            .b.type = type,
                            .b.shared = desc->shared_b,
                            .c.type = type == MCL_I8 ? MCL_I32 : type};
    *probe = *full;
    probe->m = mcl_size_min(full->m, 251);
    probe->n = mcl_size_min(full->n, 509);
    probe->k = mcl_size_min(full->k, 253);
    probe->batch = mcl_size_min(full->batch, 3);
}

static bool config_of(const mcl_tune_variant *variant, gemm_config *config) {
    return mcl_gemm_config_parse(variant->parameters + strlen(KERNEL), config);
}

static gemm_job job_of(const tuner *t) {
    return (gemm_job){.target = &t->plan->base.target, .product = &t->product};
}

static bool allow(const mcl_tune_variant *variant, void *user) {
    gemm_job job = job_of(user);
    if (!config_of(variant, &job.config))
        return false;
    mcl_gemm_complete(&job);
    return mcl_gemm_is_usable(&job);
}

static problem *problem_of(const mcl_tune_trial *trial, tuner *t) {
    return trial->probe ? &t->probe : &t->full;
}

/* Otherwise a kernel that wrote nothing would pass on the last one's result. */
static cl_int spoil(const mcl_tune_trial *trial, void *user) {
    const mcl_gemm_args *args = &problem_of(trial, user)->args;
    const cl_uchar poison = 0x7F;
    const size_t size = args->m * args->n * args->batch * mcl_type_size(args->c.type);
    if (trial->checked)
        MCL_TRY_CL(clEnqueueFillBuffer(trial->rt->queue, args->c.buffer, &poison, 1, 0, size, 0,
                                       NULL, NULL));
    return CL_SUCCESS;
}

static cl_int run(const mcl_tune_trial *trial, void *user) {
    tuner *t = user;
    config_of(trial->variant, &t->plan->wishes.forced);
    return mcl_gemm_enqueue(t->plan, &problem_of(trial, t)->args);
}

static cl_int check(const mcl_tune_trial *trial, void *user) {
    return mcl_gemm_reference_check(problem_of(trial, user)->reference, NULL);
}

/* A seed names every parameter, since those that it leaves out would be the default's. */
static void add_seed(tuner *t, const gemm_config *c) {
    t->seeds[t->seed_count] = t->texts[t->seed_count];
    snprintf(t->texts[t->seed_count++], sizeof t->texts[0],
             KERNEL
             "%s rows=%u cols=%u group_x=%u group_y=%u depth=%u vector=%u images=%u splits=%u",
             mcl_gemm_kernel_name(c->kernel), c->rows, c->cols, c->group_x, c->group_y, c->depth,
             c->vector, c->images, c->splits);
}

static cl_int search(tuner *t, const mcl_gemm_tune_desc *options, const char *path,
                     mcl_tune_report *report) {
    gemm_recipe recipe;
    gemm_tuning stored;
    gemm_config earlier, rows[MAX_SEEDS];
    MCL_TRY(mcl_gemm_plan_recipe(t->plan, &t->full.args, &t->product, &recipe));
    MCL_TRY(make_problem(t->rt, &t->probe));
    MCL_TRY(make_problem(t->rt, &t->full));

    /* The default first, then what an earlier search found, then the family's rows. */
    add_seed(t, &recipe.pieces[0].config);
    if (mcl_gemm_tuning_load(t->rt->scope, &t->rt->device, path, &stored) == CL_SUCCESS &&
        mcl_gemm_tuning_find(&stored, &t->product, &earlier))
        add_seed(t, &earlier);
    const size_t incumbents = t->seed_count;
    const size_t row_count = mcl_gemm_table_seeds(job_of(t), rows, MAX_SEEDS - incumbents);
    for (size_t i = 0; i < row_count; i++)
        add_seed(t, &rows[i]);

    const mcl_tune_space space = {.parameters = parameters,
                                  .parameter_count = MCL_COUNT(parameters),
                                  .defaults = t->seeds[0],
                                  .allow = allow,
                                  .allow_user = t};
    const mcl_tune_desc desc = {.reset = spoil,
                                .run = run,
                                .check = check,
                                .user = t,
                                .seconds = options->seconds,
                                .seeds = t->seeds,
                                .seed_count = t->seed_count,
                                .sure_seed_count = incumbents,
                                .can_slice = true,
                                .has_probe = true,
                                .no_store = true,
                                .progress = options->progress,
                                .progress_user = options->progress_user};
    return mcl_tune_search(t->rt, &space, &desc, report);
}

static cl_int tune(mcl_runtime *rt, const mcl_gemm_tune_desc *desc, mcl_gemm_tune_report *report) {
    char usual[PATH_MAX];
    const char *path = desc->tuning_path ? desc->tuning_path
                                         : mcl_gemm_tuning_path(&rt->device, usual, sizeof usual);
    if (!path)
        return MCL_FAIL(MCL_ERROR_IO,
                        "there is no place for the tuning file: set MALICL_SGEMM_TUNING");
    MCL_TRY(mcl_tuning_prepare(path));
    tuner *t = mcl_scope_alloc(rt->scope, 1, sizeof *t);
    if (!t)
        return CL_OUT_OF_HOST_MEMORY;
    t->rt = rt;
    describe_problems(desc, t);
    MCL_TRY(mcl_gemm_plan_create(rt, &(mcl_gemm_desc){.no_tuning = true}, &t->plan));

    mcl_tune_report found;
    gemm_job winner = job_of(t);
    MCL_TRY(search(t, desc, path, &found));
    config_of(&found.best, &winner.config);
    mcl_gemm_complete(&winner);
    const mcl_gemm_args *args = &t->full.args;
    const double megaflop = 2e-6 * (double)(args->m * args->n * args->batch) * (double)args->k;
    *report = (mcl_gemm_tune_report){.gflops = megaflop / found.best_ms,
                                     .default_gflops = megaflop / found.default_ms,
                                     .tried = found.tried,
                                     .rejected = found.rejected};
    mcl_gemm_config_format(&winner.config, report->parameters);
    return mcl_gemm_tuning_store(&rt->device, path, &t->product, &winner.config,
                                 &report->set_aside);
}

cl_int mcl_gemm_tune(mcl_runtime *rt, const mcl_gemm_tune_desc *desc,
                     mcl_gemm_tune_report *report) {
    /* A queue of its own, in order whatever the caller's is. The candidates are not cached, since
     * all but one are never needed again. */
    const mcl_runtime_desc own = {.choose_as = rt->device.choose_as.model,
                                  .context = rt->context,
                                  .device_id = rt->device.id,
                                  .no_profiling = true,
                                  .no_cache = true};
    mcl_runtime *scratch;
    MCL_TRY(mcl_runtime_create(&own, &scratch));
    const cl_int status = tune(scratch, desc ? desc : &(mcl_gemm_tune_desc){0},
                               report ? report : &(mcl_gemm_tune_report){0});
    mcl_runtime_destroy(scratch);
    return status;
}

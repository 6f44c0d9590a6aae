/* SGEMM beside its peers. Every contender gets the same random matrices, already on its device,
 * and is timed in the same way: by the host's clock, from the call until C is complete. They take
 * turns, so that all see the same clocks and the same load, and every result is verified. */
#include "contender.h"
#include "sample.h"

#include <malicl/sgemm_verify.h>
#include <math.h>
#include <string.h>

#define STANDARD "256,1000,1024,2048,4096,3136x64x576,64x4096x4096"
#define EDGES "4096,4096:TN,4096:NT,4096:TT,4095,4097"

/* A turn is untimed calls for WARM_MS, which also lets the last contender's threads go to sleep,
 * and then timed calls for TURN_MS. A call that takes SLOW_MS needs no warming, and one turn. */
enum {
    WARM_MS = 40,
    TURN_MS = 60,
    SLOW_MS = 1500,
    MAX_TURN_CALLS = 200,
    MAX_SHAPES = 64
};

static const contender *const contenders[] = {&malicl_contender, &clblast_contender,
                                              &cublas_contender, &openblas_contender};
enum {
    CONTENDERS = MCL_COUNT(contenders)
};

typedef struct settings {
    const char *shapes;
    match options;
    match products[MAX_SHAPES];
    size_t count;
    double log_ratios[CONTENDERS]; /* of malicl's speed to each one's, summed over the shapes */
    size_t compared[CONTENDERS];
} settings;

typedef struct entry {
    const contender *who; /* NULL if it does not take part */
    void *state;
    double *times;
    size_t count;
} entry;

static cl_int make_random(mcl_runtime *rt, size_t count, uint64_t seed, cl_mem *buffer) {
    mcl_mapping mapping;
    MCL_TRY(mcl_buffer_create(rt, &(mcl_buffer_desc){.size = mcl_size_mul(count, sizeof(float))},
                              buffer));
    MCL_TRY(mcl_map(rt, *buffer, CL_MAP_WRITE_INVALIDATE_REGION, &mapping));
    for (size_t i = 0; i < count; i++)
        ((float *)mapping.data)[i] = (float)(sample_random(&seed) >> 8) / (1 << 23) - 1;
    return mcl_unmap(rt, &mapping);
}

/* Opens a contender and checks its result. C starts as junk, not NaN, which CLBlast would keep. */
static cl_int enter(const match *product, const mcl_sgemm_reference *reference, size_t rounds,
                    entry *e) {
    const float junk = 1e6F;
    MCL_TRY_CL(clEnqueueFillBuffer(product->rt->queue, product->args.c.buffer, &junk, sizeof junk,
                                   0, product->args.m * product->args.n * sizeof junk, 0, NULL,
                                   NULL));
    MCL_TRY(e->who->open(product, &e->state));
    MCL_TRY(e->who->multiply(product, e->state));
    if (e->who->collect)
        MCL_TRY(e->who->collect(product, e->state));
    MCL_TRY(mcl_sgemm_reference_check(reference, NULL));
    e->times = mcl_scope_alloc(product->rt->scope, rounds * MAX_TURN_CALLS, sizeof *e->times);
    return e->times ? CL_SUCCESS : CL_OUT_OF_HOST_MEMORY;
}

static cl_int take_turn(const match *product, entry *e) {
    const double warm = mcl_clock_ms() + WARM_MS;
    if (e->count > 0 && e->times[0] > SLOW_MS)
        return CL_SUCCESS;
    for (size_t calls = 0;
         calls == 0 || (calls < MAX_TURN_CALLS && mcl_clock_ms() < warm + TURN_MS);) {
        const double start = mcl_clock_ms();
        MCL_TRY(e->who->multiply(product, e->state));
        const double ms = mcl_clock_ms() - start;
        if (start >= warm || ms > SLOW_MS) {
            e->times[e->count++] = ms;
            calls++;
        }
    }
    return CL_SUCCESS;
}

static cl_int report_shape(sample *s, settings *all, const match *product, entry *entries) {
    const double m = product->m, n = product->n, k = product->k;
    const double ours = sample_median(entries[0].times, entries[0].count);
    mcl_sgemm_choice choice;
    MCL_TRY(mcl_sgemm_choose(entries[0].state, &product->args, &choice));
    report_row(s->out);
    report_text(s->out, "shape", "%dx%dx%d %c%c", product->m, product->n, product->k,
                "NT"[product->args.trans_a], "NT"[product->args.trans_b]);
    for (size_t i = 0; i < CONTENDERS; i++) {
        if (!entries[i].who)
            continue;
        char key[32];
        const double ms = sample_median(entries[i].times, entries[i].count);
        snprintf(key, sizeof key, "%s_gflops", contenders[i]->name);
        report_number(s->out, key, 2e-6 * m * n * k / ms);
        all->log_ratios[i] += log(ms / ours);
        all->compared[i]++;
    }
    report_number(s->out, "memory_over_matrices",
                  1 + (double)choice.scratch_size / (4 * (m * k + k * n + m * n)));
    report_text(s->out, "parameters", "%s", choice.parameters);
    s->kernel_ms += ours;
    return CL_SUCCESS;
}

static cl_int compare(sample *s, settings *all, match *product) {
    mcl_sgemm_args *args = &product->args;
    mcl_sgemm_reference *reference;
    entry entries[CONTENDERS] = {{0}};
    MCL_TRY(make_random(product->rt, mcl_size_mul(args->m, args->k), 1, &args->a.buffer));
    MCL_TRY(make_random(product->rt, mcl_size_mul(args->k, args->n), 2, &args->b.buffer));
    MCL_TRY(make_random(product->rt, mcl_size_mul(args->m, args->n), 3, &args->c.buffer));
    MCL_TRY(mcl_sgemm_reference_create(product->rt, args, &reference));

    for (size_t i = 0; i < CONTENDERS; i++) {
        entries[i].who = contenders[i];
        const cl_int status = enter(product, reference, s->repeat, &entries[i]);
        if (status == CL_SUCCESS)
            continue;
        if (i == 0)
            return status;
        if (status != MCL_ERROR_UNSUPPORTED)
            fprintf(stderr, "%s is left out: %s\n", contenders[i]->name, mcl_error_message());
        entries[i].who = NULL;
    }
    for (size_t turn = 0; turn < s->repeat * CONTENDERS; turn++)
        if (entries[turn % CONTENDERS].who)
            MCL_TRY(take_turn(product, &entries[turn % CONTENDERS]));
    return report_shape(s, all, product, entries);
}

static cl_int run(sample *s, void *user) {
    settings *all = user;
    report_list_begin(s->out, "shapes");
    for (match *product = all->products; product < all->products + all->count; product++) {
        MCL_TRY(mcl_runtime_nest(s->rt, &product->rt));
        MCL_TRY(compare(s, all, product));
        mcl_runtime_destroy(product->rt);
    }
    report_list_end(s->out);
    for (size_t i = 1; i < CONTENDERS; i++) {
        char key[48];
        snprintf(key, sizeof key, "mean_over_%s", contenders[i]->name);
        if (all->compared[i])
            report_number(s->out, key, exp(all->log_ratios[i] / (double)all->compared[i]));
    }
    return CL_SUCCESS;
}

/* Reads "N" or "MxNxK", with ":TN" or the like after it, and returns the rest or NULL. */
static const char *parse_shape(const char *text, match *p) {
    char trans[3] = "NN";
    int used = 0;
    if (sscanf(text, "%8dx%8dx%8d%n", &p->m, &p->n, &p->k, &used) != 3 &&
        sscanf(text, "%8d%n", &p->m, &used) == 1)
        p->n = p->k = p->m;
    text += used;
    if (sscanf(text, ":%2[NT]%n", trans, &used) == 1)
        text += used;
    if (p->m < 1 || p->n < 1 || p->k < 1 || !trans[1] || (*text && *text != ','))
        return NULL;
    p->args = (mcl_sgemm_args){.m = (size_t)p->m,
                               .n = (size_t)p->n,
                               .k = (size_t)p->k,
                               .trans_a = trans[0] == 'T',
                               .trans_b = trans[1] == 'T',
                               .alpha = 1};
    p->lda = p->args.trans_a ? p->m : p->k;
    p->ldb = p->args.trans_b ? p->k : p->n;
    return text + (*text == ',');
}

static cl_int check(void *user) {
    settings *all = user;
    const char *text = !strcmp(all->shapes, "standard") ? STANDARD
                       : !strcmp(all->shapes, "edges")  ? EDGES
                                                        : all->shapes;
    for (; text && *text && all->count < MAX_SHAPES; all->count++) {
        all->products[all->count] = all->options;
        text = parse_shape(text, &all->products[all->count]);
    }
    if (!text || *text || all->count == 0)
        return MCL_FAIL(SAMPLE_BAD_USAGE, "--shapes takes up to %d shapes such as 512,64x64x9:TN",
                        MAX_SHAPES);
    return CL_SUCCESS;
}

int main(int argc, char **argv) {
    static settings all = {.shapes = "standard"};
    const option_row options[] = {
        {"--shapes", "LIST", option_text, &all.shapes,
         "standard, edges, or a list such as 512,64x64x9:TN"},
        {"--tuned", NULL, option_flag, &all.options.tuned,
         "use the tuning file, not the built-in table"},
        {"--clblast", "TEXT", option_text, &all.options.clblast_parameters,
         "Xgemm parameters from CLBlast's tuner"},
        {0},
    };
    const sample_desc desc = {
        .name = "bench/sgemm",
        .summary = "Times SGEMM beside CLBlast, cuBLAS and OpenBLAS, where they are installed.",
        .options = options,
        .runtime = {.no_profiling = true},
        .settings = &all,
        .check = check,
        .run = run};
    return sample_main(argc, argv, &desc);
}

/* GEMM beside its peers. Every contender gets the same random matrices, already on its device,
 * and is timed in the same way: by the host's clock, from the call until C is complete. They take
 * turns, so that all see the same clocks and the same load, and every result is verified. */
#include "sample.h"
#include "shapes.h"

#include <CL/cl_half.h>
#include <malicl/gemm_verify.h>
#include <math.h>
#include <string.h>

/* A turn is untimed calls for WARM_MS, which also lets the last contender's threads go to sleep,
 * and then timed calls for TURN_MS. A call that takes SLOW_MS needs no warming, and one turn. */
enum {
    WARM_MS = 40,
    TURN_MS = 60,
    SLOW_MS = 1500,
    MAX_TURN_CALLS = 200,
    RANDOM_PERIOD = 1000003, /* values; a prime, so that no two rows are alike */
    COPY_RUNS = 9
};

static const contender *const contenders[] = {&malicl_contender, &clblast_contender,
                                              &cublas_contender, &openblas_contender};
enum {
    CONTENDERS = MCL_COUNT(contenders)
};

typedef struct settings {
    const char *shapes;
    const char *without; /* the names of peers to leave out */
    match options;
    match products[MAX_SHAPES];
    size_t count;
    double log_ratios[CONTENDERS]; /* of malicl's speed to each one's, summed over the shapes */
    double least_ratios[CONTENDERS];
    size_t compared[CONTENDERS];
} settings;

typedef struct entry {
    const contender *who; /* NULL if it does not take part */
    void *state;
    double *times;
    size_t count;
} entry;

static cl_int make_random(mcl_runtime *rt, size_t size, mcl_type type, uint64_t seed,
                          cl_mem *buffer) {
    mcl_mapping mapping;
    const size_t element = mcl_type_size(type);
    const size_t period = mcl_size_min(size, RANDOM_PERIOD * element);
    MCL_TRY(mcl_buffer_create(rt, &(mcl_buffer_desc){.size = size}, buffer));
    MCL_TRY(mcl_map(rt, *buffer, CL_MAP_WRITE_INVALIDATE_REGION, &mapping));
    for (size_t i = 0; i < period / element; i++) {
        const float value = sample_random_float(&seed);
        if (type == MCL_F32)
            ((float *)mapping.data)[i] = value;
        else if (type == MCL_F16)
            ((cl_half *)mapping.data)[i] = cl_half_from_float(value, CL_HALF_RTE);
        else if (type == MCL_I8)
            ((cl_char *)mapping.data)[i] = (cl_char)(127.9F * value);
        else
            ((cl_int *)mapping.data)[i] = (cl_int)(1000 * value);
    }
    for (size_t done = period; done < size; done += period)
        memcpy((char *)mapping.data + done, mapping.data, mcl_size_min(period, size - done));
    return mcl_unmap(rt, &mapping);
}

/* Opens a contender and checks its result. C starts as junk, not NaN, which CLBlast would keep. */
static cl_int enter(const match *product, const mcl_gemm_reference *reference, size_t rounds,
                    entry *e) {
    const cl_ushort junk = 0x5A5A;
    MCL_TRY_CL(clEnqueueFillBuffer(product->rt->queue, product->args.c.buffer, &junk, sizeof junk,
                                   0, match_size(product, 'C'), 0, NULL, NULL));
    MCL_TRY(e->who->open(product, &e->state));
    MCL_TRY(e->who->multiply(product, e->state));
    if (e->who->collect)
        MCL_TRY(e->who->collect(product, e->state));
    MCL_TRY(mcl_gemm_reference_check(reference, NULL));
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

/* A matrix-vector product is bound by memory, so its peer is a copy of its matrix. */
static cl_int report_bandwidth(sample *s, const match *product, double ms) {
    const bool of_a = product->m > product->n;
    const size_t size = match_size(product, of_a ? 'A' : 'B');
    double times[COPY_RUNS];
    cl_mem copy;
    MCL_TRY(mcl_buffer_create(product->rt, &(mcl_buffer_desc){.size = size}, &copy));
    for (size_t run = 0; run < COPY_RUNS; run++) {
        const double start = mcl_clock_ms();
        MCL_TRY_CL(clEnqueueCopyBuffer(s->rt->queue,
                                       of_a ? product->args.a.buffer : product->args.b.buffer, copy,
                                       0, 0, size, 0, NULL, NULL));
        MCL_TRY_CL(clFinish(s->rt->queue));
        times[run] = mcl_clock_ms() - start;
    }
    report_number(s->out, "gbps", 1e-6 * (double)size / ms);
    report_number(s->out, "of_copy", sample_median(times, COPY_RUNS) / (2 * ms));
    return CL_SUCCESS;
}

static cl_int report_shape(sample *s, settings *all, const match *product, entry *entries) {
    const double megaflop =
        2e-6 * product->m * product->n * product->k * (double)product->args.batch;
    const double ours = sample_median(entries[0].times, entries[0].count);
    mcl_gemm_choice choice;
    MCL_TRY(mcl_gemm_choose(entries[0].state, &product->args, &choice));
    report_row(s->out);
    report_text(s->out, "shape", "%s", product->name);
    for (size_t i = 0; i < CONTENDERS; i++) {
        if (!entries[i].who)
            continue;
        char key[32];
        const double ms = sample_median(entries[i].times, entries[i].count);
        snprintf(key, sizeof key, "%s_gflops", contenders[i]->name);
        report_number(s->out, key, megaflop / ms);
        all->log_ratios[i] += log(ms / ours);
        all->least_ratios[i] =
            fmin(all->compared[i]++ ? all->least_ratios[i] : INFINITY, ms / ours);
    }
    if (product->m == 1 || product->n == 1)
        MCL_TRY(report_bandwidth(s, product, ours));
    const size_t matrices =
        match_size(product, 'A') + match_size(product, 'B') + match_size(product, 'C');
    report_number(s->out, "memory_over_matrices",
                  1 + (double)choice.scratch_size / (double)matrices);
    report_text(s->out, "parameters", "%s", choice.parameters);
    s->kernel_ms += ours;
    return CL_SUCCESS;
}

static cl_int compare(sample *s, settings *all, match *product) {
    mcl_gemm_args *args = &product->args;
    mcl_gemm_reference *reference;
    entry entries[CONTENDERS] = {{0}};
    MCL_TRY(make_random(product->rt, match_size(product, 'A'), args->a.type, 1, &args->a.buffer));
    MCL_TRY(make_random(product->rt, match_size(product, 'B'), args->b.type, 2, &args->b.buffer));
    MCL_TRY(make_random(product->rt, match_size(product, 'C'), args->c.type, 3, &args->c.buffer));
    if (args->activation)
        MCL_TRY(make_random(product->rt, args->n * mcl_type_size(args->bias.type), args->bias.type,
                            4, &args->bias.buffer));
    MCL_TRY(mcl_gemm_reference_create(product->rt, args, &reference));

    for (size_t i = 0; i < CONTENDERS; i++) {
        if (i > 0 && strstr(all->without, contenders[i]->name))
            continue;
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
        if (!all->compared[i])
            continue;
        report_number(s->out, key, exp(all->log_ratios[i] / (double)all->compared[i]));
        snprintf(key, sizeof key, "least_over_%s", contenders[i]->name);
        report_number(s->out, key, all->least_ratios[i]);
    }
    return CL_SUCCESS;
}

static cl_int check(void *user) {
    settings *all = user;
    if (all->options.tuned && all->options.parameters)
        return MCL_FAIL(SAMPLE_BAD_USAGE, "give either --tuned or --parameters");
    return shapes_parse(all->shapes, &all->options, all->products, &all->count);
}

int main(int argc, char **argv) {
    static settings all = {.shapes = "standard", .without = ""};
    const option_row options[] = {
        {"--shapes", "LIST", option_text, &all.shapes,
         "sets (standard, edges, wide, unseen, skinny, types, batches, fused, vectors) and shapes, "
         "such as 512,64x64x9:TN; a shape takes :f16, :half, :i8, :bCOUNT, :relu, :gelu or :silu"},
        {"--without", "PEERS", option_text, &all.without,
         "leave out peers, such as clblast,cublas"},
        {"--parameters", "TEXT", option_text, &all.options.parameters,
         "malicl's kernel, as the output spells it"},
        {"--openblas", "FILE", option_text, &all.options.openblas_path,
         "this OpenBLAS library, and not the system's"},
        {"--tuned", NULL, option_flag, &all.options.tuned,
         "use the tuning file, not the built-in table"},
        {"--clblast", "TEXT", option_text, &all.options.clblast_parameters,
         "Xgemm or XgemmDirect parameters from CLBlast's tuner"},
        {0},
    };
    const sample_desc desc = {
        .name = "bench/sgemm",
        .summary = "Times GEMM beside CLBlast, cuBLAS and OpenBLAS, where they are installed.",
        .options = options,
        .runtime = {.no_profiling = true},
        .settings = &all,
        .check = check,
        .run = run};
    return sample_main(argc, argv, &desc);
}

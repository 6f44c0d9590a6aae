/* The command line. */
#include "job.h"

#define UNSET SIZE_MAX

typedef struct settings {
    job job; /* first, so that `run` can take these settings for the job */
    int type;
} settings;

static size_t or_default(size_t size, size_t usual) {
    return size == UNSET ? usual : size;
}

static cl_int check(void *user) {
    settings *given = user;
    job *j = &given->job;
    mcl_gemm_args *layer = &j->layer;
    const bool files = j->paths[PART_X];
    if (files != !!j->paths[PART_W] || (j->paths[PART_BIAS] && !files))
        return MCL_FAIL(SAMPLE_BAD_USAGE, "--x and --w go together, and --bias needs both");
    if (files && (layer->m & layer->n & layer->k & layer->batch) != UNSET)
        return MCL_FAIL(SAMPLE_BAD_USAGE, "with --x and --w, the files give the sizes");
    if (layer->half_sums && given->type >= 0 && given->type != MCL_F16)
        return MCL_FAIL(SAMPLE_BAD_USAGE, "--half-sums is for --type f16");

    j->type_given = given->type >= 0 || layer->half_sums;
    j->type = layer->half_sums ? MCL_F16 : given->type < 0 ? MCL_F32 : (mcl_type)given->type;
    j->table = !j->type_given && !files && !j->output;
    layer->clamp_max = layer->activation == MCL_CLAMP ? 6 : 0;

    j->y.axes = layer->batch == UNSET ? 2 : 3;
    layer->batch = or_default(layer->batch, 1);
    layer->m = or_default(layer->m, 256);
    layer->n = or_default(layer->n, 1024);
    layer->k = or_default(layer->k, 1024);
    j->y.shape[0] = layer->batch;
    j->y.shape[j->y.axes - 2] = layer->m;
    j->y.shape[j->y.axes - 1] = layer->n;
    return CL_SUCCESS;
}

int job_main(int argc, char **argv, cl_int (*run)(sample *s, void *job)) {
    settings given = {.job.layer = {UNSET, UNSET, UNSET, UNSET, .alpha = 1, .b.shared = true},
                      .type = -1};
    job *j = &given.job;
    const option_row options[] = {
        {"-m", "M", option_size, &j->layer.m, "rows of X and of Y (default: 256)"},
        {"-n", "N", option_size, &j->layer.n, "outputs: columns of W and of Y (default: 1024)"},
        {"-k", "K", option_size, &j->layer.k, "inputs: columns of X and rows of W (default: 1024)"},
        {"--batch", "N", option_positive, &j->layer.batch, "matrices in X, which share one W"},
        /* The words are in the order of mcl_type and of mcl_activation. */
        {"--type", "TYPE", option_choice, OPTION_CHOICES(&given.type, "f32", "f16", "i8"),
         "f32, f16 or i8 (default: compare them all)"},
        {"--half-sums", NULL, option_flag, &j->layer.half_sums, "sum fp16 products in fp16"},
        {"--activation", "NAME", option_choice,
         OPTION_CHOICES(&j->layer.activation, "none", "relu", "relu6", "gelu", "silu"),
         "none (the default), relu, relu6, gelu or silu"},
        {"--x", "X.npy", option_text, &j->paths[PART_X], "MxK or BxMxK inputs (default: made up)"},
        {"--w", "W.npy", option_text, &j->paths[PART_W], "KxN or BxKxN weights, of X's type"},
        {"--bias", "B.npy", option_text, &j->paths[PART_BIAS], "N values; int32 for 8-bit files"},
        {"-o, --output", "Y.npy", option_text, &j->output, "save the result"},
        TUNING_OPTIONS(j->tuning),
        {0},
    };
    const sample_desc desc = {
        .name = "dense_layer",
        .summary = "Computes Y = activation(X * W + bias) in float32, fp16 and int8.",
        .options = options,
        .settings = &given,
        .check = check,
        .run = run};
    return sample_main(argc, argv, &desc);
}

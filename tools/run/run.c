/* malicl run: runs an ONNX model, times it, and checks its outputs. */
#include "run.h"

#include <command.h>

#include <math.h>
#include <sys/stat.h>

typedef struct settings {
    run_list inputs, shapes;
    const char *output, *expect, *tuning_file;
    int type; /* an index of --type, or -1 */
    bool half_sums, layers, tune;
    double tune_seconds, tolerance; /* NaN unless given */
} settings;

static bool tunes(const settings *set) {
    return set->tune || set->tune_seconds > 0;
}

static cl_int check(void *user) {
    const settings *set = user;
    struct stat to, from;
    if (set->half_sums && set->type != 1)
        return MCL_FAIL(SAMPLE_BAD_USAGE, "--half-sums is for --type f16");
    if (set->tune_seconds <= 0)
        return MCL_FAIL(SAMPLE_BAD_USAGE, "--tune-seconds takes a number above 0");
    if (set->tuning_file && !tunes(set) && stat(set->tuning_file, &from) != 0)
        return MCL_FAIL(SAMPLE_BAD_USAGE, "there is no tuning file %s: --tune makes one",
                        set->tuning_file);
    if (set->tolerance < 0 || (!isnan(set->tolerance) && !set->expect))
        return MCL_FAIL(SAMPLE_BAD_USAGE, "--tolerance takes 0 or more, and is for --expect");
    if (set->output && set->expect && stat(set->output, &to) == 0 &&
        stat(set->expect, &from) == 0 && to.st_dev == from.st_dev && to.st_ino == from.st_ino)
        return MCL_FAIL(SAMPLE_BAD_USAGE, "-o would overwrite the files of --expect");
    return CL_SUCCESS;
}

static void report_shape(report *out, const size_t *shape, int rank) {
    if (!out->json) {
        report_text(out, "shape", "%-18s", run_spell(shape, (size_t)rank).text);
        return;
    }
    json_begin_array(report_json(out), "shape");
    for (int i = 0; i < rank; i++)
        json_count(report_json(out), NULL, shape[i]);
    json_end(report_json(out));
}

static void report_tensors(report *out, const char *key, const mcl_net_tensor *tensors,
                           size_t count) {
    report_list_begin(out, key);
    for (size_t i = 0; i < count; i++) {
        report_row(out);
        report_text(out, "name", "%s",
                    out->json ? tensors[i].name : run_plain(tensors[i].name).text);
        report_shape(out, tensors[i].shape, tensors[i].rank);
        report_text(out, "type", "%s", mcl_type_name(tensors[i].type));
    }
    report_list_end(out);
}

static cl_int report_layers(sample *s, mcl_net_plan *plan) {
    const mcl_net_plan_info *info = mcl_net_plan_info_of(plan);
    const size_t count = info->layer_count;
    double *times =
        mcl_scope_alloc(s->rt->scope, mcl_size_mul(s->repeat, count + 1), sizeof *times);
    if (!times)
        return CL_OUT_OF_HOST_MEMORY;
    for (size_t run = 0; run < s->repeat; run++)
        MCL_TRY(mcl_net_enqueue(plan, &(mcl_net_args){.layer_ms = times + run * count}));
    report_list_begin(s->out, "layers");
    for (size_t i = 0; i < count; i++) {
        const mcl_net_layer *layer = &info->layers[i];
        double *own = times + s->repeat * count;
        for (size_t run = 0; run < s->repeat; run++)
            own[run] = times[run * count + i];
        const double ms = sample_median(own, s->repeat);
        report_row(s->out);
        report_number(s->out, "ms", ms);
        report_number(s->out, "gflops", layer->flops / ms / 1e6);
        report_shape(s->out, layer->shape, layer->rank);
        report_text(s->out, "kernel", "%-*s", s->out->json ? 0 : 44, layer->kernel);
        report_text(s->out, "name", "%s", layer->name);
    }
    report_list_end(s->out);
    return CL_SUCCESS;
}

static cl_int tune(sample *s, const settings *set, mcl_net_plan *plan) {
    mcl_net_tune_report found;
    const double seconds = isnan(set->tune_seconds) ? 0 : set->tune_seconds;
    MCL_TRY(mcl_net_tune(plan, &(mcl_net_tune_desc){seconds, report_progress, s->out}, &found));
    report_group_begin(s->out, "tuning");
    report_count(s->out, "convolutions", found.convolutions);
    report_count(s->out, "searched", found.searched);
    report_count(s->out, "improved", found.improved);
    report_group_end(s->out);
    return CL_SUCCESS;
}

static cl_int compare(sample *s, const settings *set, mcl_net_plan *plan,
                      mcl_net_precision precision) {
    static const double defaults[] = {
        [MCL_NET_F32] = 1e-3, [MCL_NET_F16] = 2e-2, [MCL_NET_F16_HALF_SUMS] = 5e-2};
    const double tolerance = isnan(set->tolerance) ? defaults[precision] : set->tolerance;
    double error;
    MCL_TRY(run_compare(s->rt, plan, set->expect, tolerance, &error));
    report_number(s->out, "largest_error", error);
    report_number(s->out, "tolerance", tolerance);
    return CL_SUCCESS;
}

static cl_int enqueue(void *plan) {
    return mcl_net_enqueue(plan, NULL);
}

static cl_int run_model(sample *s, const settings *set) {
    static const mcl_net_precision precisions[] = {MCL_NET_AS_MODEL, MCL_NET_F32, MCL_NET_F16,
                                                   MCL_NET_F16_HALF_SUMS};
    const mcl_net_desc desc = {s->operand, .precision = precisions[set->type + 1 + set->half_sums],
                               .tuning_path = set->tuning_file};
    const double start = mcl_clock_ms();
    mcl_net *net;
    mcl_net_plan *plan;
    double planned;
    MCL_TRY(mcl_net_load(s->rt, &desc, &net));
    MCL_TRY(run_prepare(s->rt, net, &set->inputs, &set->shapes, &plan, &planned));

    const mcl_net_info *model = mcl_net_info_of(net);
    const mcl_net_plan_info *info = mcl_net_plan_info_of(plan);
    if (model->warning)
        fprintf(stderr, "malicl run: %s\n", model->warning);
    report_text(s->out, "type", "%s", model->precision == MCL_NET_F32 ? "f32" : "f16");
    report_tensors(s->out, "inputs", info->inputs, info->input_count);
    report_tensors(s->out, "outputs", info->outputs, info->output_count);
    if (tunes(set))
        MCL_TRY(tune(s, set, plan));
    MCL_TRY(sample_time(s, &s->kernel_ms, enqueue, plan));
    MCL_TRY(mcl_net_wait(plan));
    if (set->layers)
        MCL_TRY(report_layers(s, plan));
    report_count(s->out, "launches", info->layer_count);
    report_count(s->out, "device_bytes", info->device_bytes);
    report_number(s->out, "load_ms", planned - start);
    report_number(s->out, "run_ms", s->kernel_ms);
    if (set->output)
        MCL_TRY(run_save(s->rt, plan, set->output));
    return set->expect ? compare(s, set, plan, model->precision) : CL_SUCCESS;
}

static cl_int run(sample *s, void *user) {
    if (!s->operand)
        return MCL_FAIL(SAMPLE_BAD_USAGE, "name a model, such as resnet18.onnx");
    const cl_int status = run_model(s, user);
    /* Exit status 77 is for what the device lacks, and another device would not help here. */
    return status == MCL_ERROR_UNSUPPORTED ? MCL_ERROR_BAD_DATA : status;
}

int run_command(int argc, char **argv) {
    settings set = {.type = -1, .tune_seconds = NAN, .tolerance = NAN};
    const option_row options[] = {
        {"--input", "[NAME=]X.npy", option_append,
         OPTION_LIST(set.inputs.texts, &set.inputs.count, option_text),
         "an input (default: seeded noise)"},
        {"--shape", "[NAME=]SIZES", option_append,
         OPTION_LIST(set.shapes.texts, &set.shapes.count, option_text),
         "an input's sizes, such as 1,3,224,224"},
        {"-o, --output", "FOLDER", option_text, &set.output,
         "write the outputs as 0.npy, 1.npy and so on"},
        {"--expect", "FOLDER", option_text, &set.expect,
         "compare the outputs with those of such a folder"},
        {"--tolerance", "X", option_number, &set.tolerance,
         "as a share of an output's largest value"},
        {"--type", "TYPE", option_choice, OPTION_CHOICES(&set.type, "f32", "f16"),
         "f32 or f16 (default: the model's)"},
        {"--half-sums", NULL, option_flag, &set.half_sums, "sum fp16 products in fp16"},
        {"--layers", NULL, option_flag, &set.layers,
         "show each layer's shape, kernel, time and GFLOPS"},
        {"--tune", NULL, option_flag, &set.tune,
         "find and keep the fastest kernel for each convolution"},
        {"--tune-seconds", "S", option_number, &set.tune_seconds, "its time budget (default: 60)"},
        {"--tuning-file", "FILE", option_text, &set.tuning_file, "where tunings are kept"},
        {0},
    };
    return sample_main(
        argc, argv,
        &(sample_desc){.name = "malicl run",
                       .summary = "Runs an ONNX model, times it, and checks its outputs.",
                       .operand = "MODEL.onnx",
                       .options = options,
                       .settings = &set,
                       .check = check,
                       .run = run,
                       .reference = &set.expect});
}

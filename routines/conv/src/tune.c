/* mcl_conv_tune: how malicl::tune runs and checks a config. */
#include "plan.h"
#include "table.h"

#include <malicl/half.h>
#include <math.h>
#include <string.h>

enum {
    MAX_SEEDS = 24
};

/* The tuner's spelling of a config starts so, and then goes on as mcl_conv_config_format's. */
#define KERNEL "kernel="

/* The default and the table's rows add their own values. */
static const mcl_tune_parameter parameters[] = {
    {"kernel", "direct", .host_only = true},
    {"pixels", "1,2,3,4,5,6,7,8", .host_only = true},
    {"channels", "0,4,8,12,16,24,32,48,64", .host_only = true},
    {"rows", "0,1,2,4", .host_only = true},
    {"items", "0,1,16,32,64,128,256", .host_only = true},
    {"across", "0,1,2,4,8,16,32", .host_only = true},
    {"down", "0,4,8,16,32,64", .host_only = true},
    {"sharers", "0,1,2,4,8,16", .host_only = true},
    {"steps", "0,8,16", .host_only = true},
    {"unrolled", "0,1", .host_only = true},
};

typedef struct tuner {
    mcl_conv_plan *plan;
    conv_layer layer; /* with tensors of the tuner's own */
    float *expected;  /* the default's output, once that has run */
    bool has_expected;
    float largest; /* of its magnitudes */
    char texts[MAX_SEEDS][sizeof KERNEL + CONV_CONFIG_TEXT];
    const char *seeds[MAX_SEEDS]; /* the first is the default */
    size_t seed_count;
} tuner;

static cl_int make_noise(mcl_runtime *rt, mcl_type type, size_t size, cl_mem *buffer) {
    mcl_mapping mapping;
    uint32_t state = 1;
    MCL_TRY(mcl_buffer_create(rt, &(mcl_buffer_desc){.size = size}, buffer));
    MCL_TRY(mcl_map(rt, *buffer, CL_MAP_WRITE_INVALIDATE_REGION, &mapping));
    for (size_t i = 0; i < size / mcl_type_size(type); i++) {
        const float value = (float)((state = state * 1664525 + 1013904223) >> 8) / (1 << 23) - 1;
        if (type == MCL_F16)
            ((cl_half *)mapping.data)[i] = cl_half_from_float(value, CL_HALF_RTE);
        else
            ((float *)mapping.data)[i] = value;
    }
    return mcl_unmap(rt, &mapping);
}

/* The offsets keep their alignment, which is part of the choice of a kernel. */
static cl_int make_tensors(mcl_runtime *rt, conv_layer *layer) {
    const mcl_type type = layer->weights->type;
    layer->overflow = NULL;
    layer->input.offset %= 4;
    layer->output.offset %= 4;
    const mcl_operand input = mcl_conv_input_of(layer), output = mcl_conv_output_of(layer);
    MCL_TRY(make_noise(rt, type, mcl_operand_end(&input), &layer->input.buffer));
    if (layer->has_residual) {
        layer->residual = layer->output;
        MCL_TRY(make_noise(rt, type, mcl_operand_end(&output), &layer->residual.buffer));
    }
    return mcl_buffer_create(rt, &(mcl_buffer_desc){.size = mcl_operand_end(&output)},
                             &layer->output.buffer);
}

static bool config_of(const mcl_tune_variant *variant, conv_config *config) {
    return mcl_conv_config_parse(variant->parameters + strlen(KERNEL), config);
}

static bool allow(const mcl_tune_variant *variant, void *user) {
    const tuner *t = user;
    conv_config config;
    const bool cpu = t->plan->base.target.family == MCL_FAMILY_CPU;
    return config_of(variant, &config) && mcl_conv_config_suits(&config, &t->layer) &&
           cpu == (config.items == 1);
}

/* Bytes of 0xFF are NaN in both types, so a kernel that skips an element cannot pass. */
static cl_int spoil(const mcl_tune_trial *trial, void *user) {
    const tuner *t = user;
    const mcl_operand output = mcl_conv_output_of(&t->layer);
    if (trial->checked) {
        MCL_TRY_CL(clEnqueueFillBuffer(trial->rt->queue, output.mem, &(cl_uchar){0xFF}, 1, 0,
                                       mcl_operand_end(&output), 0, NULL, NULL));
        MCL_TRY_CL(clFinish(trial->rt->queue));
    }
    return CL_SUCCESS;
}

static cl_int run(const mcl_tune_trial *trial, void *user) {
    const tuner *t = user;
    conv_config config;
    config_of(trial->variant, &config);
    return mcl_conv_run(t->plan, &t->layer, &config,
                        &(mcl_call){.kernel_ms = trial->launch.kernel_ms});
}

/* Configs add the terms in different orders, so they agree only within the sums' rounding. */
static cl_int compare(tuner *t, const void *output, bool first) {
    const mcl_conv_weights *w = t->layer.weights;
    const size_t channels = w->groups * w->channels;
    const float share = w->half_sums ? 0.05F : w->type == MCL_F16 ? 0.002F : 0.0002F;
    for (size_t i = 0; i < t->layer.pixels * channels; i++) {
        const size_t at =
            t->layer.output.offset + i / channels * t->layer.output.pixel_stride + i % channels;
        const float value = w->type == MCL_F16 ? mcl_half_to_float(((const cl_half *)output)[at])
                                               : ((const float *)output)[at];
        if (first && !isnan(value)) {
            t->expected[i] = value;
            t->largest = isfinite(value) ? fmaxf(t->largest, fabsf(value)) : t->largest;
        } else if (value != t->expected[i] &&
                   !(fabsf(value - t->expected[i]) <= share * t->largest)) {
            return MCL_FAIL(MCL_ERROR_WRONG_RESULT, "element %zu is %g, where the default gives %g",
                            i, value, t->expected[i]);
        }
    }
    return CL_SUCCESS;
}

static cl_int check(const mcl_tune_trial *trial, void *user) {
    tuner *t = user;
    mcl_mapping output;
    MCL_TRY(mcl_map(trial->rt, t->layer.output.buffer, CL_MAP_READ, &output));
    MCL_TRY(compare(t, output.data, !t->has_expected));
    t->has_expected = true;
    return mcl_unmap(trial->rt, &output);
}

static void add_seed(tuner *t, const conv_config *config) {
    if (t->seed_count == MAX_SEEDS)
        return;
    char *text = t->texts[t->seed_count];
    t->seeds[t->seed_count++] = memcpy(text, KERNEL, sizeof KERNEL);
    mcl_conv_config_format(config, true, text + strlen(KERNEL));
}

static cl_int search(mcl_runtime *scratch, tuner *t, mcl_tune_desc desc, mcl_tune_report *report) {
    const mcl_conv_weights *w = t->layer.weights;
    const conv_config *earlier = mcl_conv_tuning_find(t->plan, &t->layer);
    conv_config config;
    MCL_TRY(mcl_conv_table_choose(&t->layer, &config));
    add_seed(t, &config);
    if (earlier)
        add_seed(t, earlier);
    desc.sure_seed_count = t->seed_count;
    for (const conv_row *row = mcl_conv_table; row < mcl_conv_table + mcl_conv_table_size; row++)
        if (mcl_conv_row_serves(row, &t->layer))
            add_seed(t, &row->config);

    MCL_TRY(make_tensors(scratch, &t->layer));
    t->expected =
        mcl_scope_alloc(scratch->scope, t->layer.pixels * w->groups * w->channels, sizeof(float));
    if (!t->expected)
        return CL_OUT_OF_HOST_MEMORY;
    const mcl_tune_space space = {.parameters = parameters,
                                  .parameter_count = MCL_COUNT(parameters),
                                  .defaults = t->seeds[0],
                                  .allow = allow,
                                  .allow_user = t};
    desc.reset = spoil;
    desc.run = run;
    desc.check = check;
    desc.user = t;
    desc.seeds = t->seeds;
    desc.seed_count = t->seed_count;
    desc.can_slice = true; /* every config keeps its launches within the job budget */
    desc.no_store = true;
    return mcl_tune_search(t->plan->base.rt, &space, &desc, report);
}

static cl_int tune(mcl_conv_plan *plan, const mcl_conv_args *args, const mcl_tune_desc *options,
                   mcl_tune_report *report) {
    tuner t = {.plan = plan};
    mcl_runtime *scratch;
    conv_config winner;
    if (options->reset || options->run || options->check || options->seeds || options->has_probe)
        return MCL_FAIL(CL_INVALID_VALUE,
                        "mcl_conv_tune supplies reset, run, check and the seeds itself");
    if (!options->no_store && !plan->tuning_path)
        return MCL_FAIL(MCL_ERROR_IO, "there is no place for the tuning file: set MALICL_TUNING");
    if (!options->no_store)
        MCL_TRY(mcl_tuning_prepare(plan->tuning_path));
    MCL_TRY(mcl_conv_describe(&plan->base, args, &t.layer));
    MCL_TRY(mcl_runtime_nest(plan->base.rt, &scratch));
    const cl_int status = search(scratch, &t, *options, report);
    mcl_runtime_destroy(scratch);
    MCL_TRY(status);
    config_of(&report->best, &winner);
    return mcl_conv_tuning_store(plan, &t.layer, &winner,
                                 options->no_store ? NULL : &report->set_aside);
}

cl_int mcl_conv_tune(mcl_conv_plan *plan, const mcl_conv_args *args, const mcl_tune_desc *options,
                     mcl_tune_report *report) {
    MCL_TRY(mcl_plan_enter(&plan->base));
    return mcl_plan_leave(&plan->base, tune(plan, args, options ? options : &(mcl_tune_desc){0},
                                            report ? report : &(mcl_tune_report){0}));
}

/* Times the layers of real networks, each with a bias and ReLU. bench/conv.py adds the peers. */
#define _GNU_SOURCE
#include "layers.h"
#include "sample.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define BURST_MS 4.0 /* of launches back to back, as in a network, for each timing */
enum {
    MOST_IN_BURST = 100,
    CHECKED_ELEMENTS = 2000
};

typedef struct settings {
    const char *layers;
    size_t batches[8], batch_count;
    int type;
    bool half_sums;
    mcl_conv_desc plan;
} settings;

/* Either a convolution, or a copy of `size` bytes. */
typedef struct burst {
    const mcl_runtime *rt;
    const mcl_recorded_launch *launch;
    cl_mem from, to;
    size_t size, count;
} burst;

static cl_int enqueue_burst(void *user) {
    const burst *b = user;
    for (size_t i = 0; i < b->count && b->launch; i++)
        MCL_TRY(mcl_recorded_launch_replay(b->launch, NULL));
    for (size_t i = 0; i < b->count && !b->launch; i++)
        MCL_TRY_CL(clEnqueueCopyBuffer(b->rt->queue, b->from, b->to, 0, 0, b->size, 0, NULL, NULL));
    return CL_SUCCESS;
}

static cl_int time_one(sample *s, burst b, double *ms) {
    sample once = *s;
    once.repeat = b.count = 1;
    MCL_TRY(sample_time(&once, ms, enqueue_burst, &b));
    b.count = (size_t)fmin(ceil(BURST_MS / *ms), MOST_IN_BURST);
    MCL_TRY(sample_time(s, ms, enqueue_burst, &b));
    *ms /= (double)b.count;
    return CL_SUCCESS;
}

/* A depthwise layer cannot beat a copy that moves as many bytes as its input and output have. */
static cl_int time_copy(sample *s, mcl_runtime *rt, size_t bytes) {
    burst copy = {.rt = rt, .size = bytes / 2};
    double ms;
    MCL_TRY(mcl_buffer_create(rt, &(mcl_buffer_desc){.size = copy.size}, &copy.from));
    MCL_TRY(mcl_buffer_create(rt, &(mcl_buffer_desc){.size = copy.size}, &copy.to));
    MCL_TRY_CL(clEnqueueFillBuffer(rt->queue, copy.from, &(cl_uchar){0x3C}, 1, 0, copy.size, 0,
                                   NULL, NULL));
    MCL_TRY(time_one(s, copy, &ms));
    report_number(s->out, "copy_us", 1000 * ms);
    return CL_SUCCESS;
}

static cl_int time_layer(sample *s, mcl_runtime *rt, mcl_conv_plan *plan, const char *name,
                         conv_problem *p) {
    mcl_recorded_launch *launch;
    double ms;
    MCL_TRY(conv_problem_fill(rt, plan, 21, p));
    MCL_TRY(mcl_conv_record(plan, rt, &p->args, &launch));
    MCL_TRY(time_one(s, (burst){.rt = rt, .launch = launch}, &ms));
    MCL_TRY(conv_problem_check(rt, p, CHECKED_ELEMENTS));
    mcl_conv_weights_destroy((mcl_conv_weights *)p->args.weights);

    const mcl_conv_weights_desc *w = &p->weights;
    const size_t outputs =
        p->args.batch * p->choice.out_height * p->choice.out_width * w->out_channels;
    const size_t inputs = p->args.batch * p->args.height * p->args.width * w->in_channels;
    const size_t terms =
        w->in_channels / mcl_size_max(w->groups, 1) * w->kernel_height * w->kernel_width;
    s->kernel_ms += ms;
    report_row(s->out);
    report_text(s->out, "layer", "%s", name);
    report_count(s->out, "batch", p->args.batch);
    report_number(s->out, "us", 1000 * ms);
    report_number(s->out, "gflops", 2e-6 * (double)outputs * (double)terms / ms);
    if (w->groups > 1 && w->groups == w->in_channels)
        MCL_TRY(time_copy(s, rt, (inputs + outputs) * mcl_type_size(w->type)));
    report_text(s->out, "kernel", "%s", p->choice.parameters);
    return CL_SUCCESS;
}

static cl_int time_list(sample *s, const settings *set, mcl_conv_plan *plan, const char *list,
                        size_t batch) {
    char *rest = strdup(list);
    MCL_TRY(mcl_scope_own(s->rt->scope, rest, free));
    for (const char *name; (name = strsep(&rest, ","));) {
        if (layers_of_network(name)) {
            MCL_TRY(time_list(s, set, plan, layers_of_network(name), batch));
            continue;
        }
        mcl_runtime *rt;
        conv_problem problem = {
            .weights = {.type = (mcl_type)set->type, .half_sums = set->half_sums},
            .args = {.batch = batch, .activation = MCL_RELU},
            .has_bias = true};
        MCL_TRY(layer_parse(name, &problem));
        MCL_TRY(mcl_runtime_nest(s->rt, &rt));
        MCL_TRY(time_layer(s, rt, plan, name, &problem));
        mcl_runtime_destroy(rt);
    }
    return CL_SUCCESS;
}

static cl_int run(sample *s, void *user) {
    const settings *set = user;
    mcl_conv_plan *plan;
    s->clock = MCL_CLOCK_HOST;
    MCL_TRY(mcl_conv_plan_create(s->rt, &set->plan, &plan));
    report_list_begin(s->out, "layers");
    for (size_t i = 0; i < mcl_size_max(set->batch_count, 1); i++)
        MCL_TRY(time_list(s, set, plan, set->layers, set->batches[i]));
    report_list_end(s->out);
    return CL_SUCCESS;
}

int main(int argc, char **argv) {
    settings set = {
        .layers = "resnet50,mobilenetv2,yolov8n", .batches = {1}, .plan.no_tuning = true};
    const option_row options[] = {
        {"--layers", "LIST", option_text, &set.layers,
         "resnet50, mobilenetv2, yolov8n, or layers such as 56x56x64:128:k3:s2 and 28x28x96:dw:k5"},
        {"--batch", "N", option_append, OPTION_LIST(set.batches, &set.batch_count, option_positive),
         "the batch (default 1); may be repeated"},
        {"--type", "TYPE", option_choice, OPTION_CHOICES(&set.type, "f32", "f16"), "f32 or f16"},
        {"--half-sums", NULL, option_flag, &set.half_sums, "with f16, sum in fp16"},
        {"--parameters", "TEXT", option_text, &set.plan.parameters,
         "a kernel and its sizes, in place of the table's"},
        {0},
    };
    return sample_main(argc, argv,
                       &(sample_desc){.name = "conv",
                                      .summary = "Times the convolutions of real networks.",
                                      .options = options,
                                      .runtime.no_profiling = true,
                                      .settings = &set,
                                      .run = run});
}

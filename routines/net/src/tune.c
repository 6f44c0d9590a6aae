/* Shares a time budget among a plan's convolutions. */
#include "plan.h"

#include <math.h>
#include <string.h>

enum {
    DEFAULT_SECONDS = 60
};
#define LEAST_SECONDS 0.5 /* in which a search can try anything but the default */

typedef struct tuner {
    mcl_net_tune_desc desc;
    double start_ms;
    mcl_conv_choice *choices; /* for each layer, and empty unless that is a convolution */
    double *flops; /* of all the layers with the shape of this one, if it is the first such */
    double flops_left;
} tuner;

static double seconds_spent(const tuner *t) {
    return (mcl_clock_ms() - t->start_ms) / 1000;
}

static cl_int tell_progress(double of_layer, void *user) {
    const tuner *t = user;
    (void)of_layer;
    return t->desc.progress ? t->desc.progress(fmin(seconds_spent(t) / t->desc.seconds, 0.99),
                                               t->desc.progress_user)
                            : CL_SUCCESS;
}

/* Gives the work of all the layers that share a winner to the first of them. */
static cl_int group_layers(const mcl_net_plan *plan, tuner *t, size_t *groups) {
    for (size_t i = 0; i < plan->info.layer_count; i++) {
        size_t first = 0;
        if (!plan->launches[i].conv.weights)
            continue;
        MCL_TRY(mcl_conv_choose(plan->net->conv, &plan->launches[i].conv, &t->choices[i]));
        while (strcmp(t->choices[first].workload, t->choices[i].workload) != 0)
            first++;
        *groups += first == i;
        t->flops[first] += plan->layers[i].flops;
        t->flops_left += plan->layers[i].flops;
    }
    return CL_SUCCESS;
}

static cl_int search(mcl_net_plan *plan, tuner *t, mcl_net_tune_report *report) {
    const size_t count = plan->info.layer_count;
    MCL_TRY(group_layers(plan, t, &report->convolutions));
    for (; report->searched < report->convolutions && seconds_spent(t) < t->desc.seconds;
         report->searched++) {
        size_t largest = 0;
        for (size_t i = 1; i < count; i++)
            largest = t->flops[i] > t->flops[largest] ? i : largest;
        const double left = t->desc.seconds - seconds_spent(t);
        const mcl_tune_desc options = {
            .seconds = fmax(left * t->flops[largest] / t->flops_left, LEAST_SECONDS),
            .progress = tell_progress,
            .progress_user = t};
        mcl_tune_report found;
        MCL_TRY(mcl_conv_tune(plan->net->conv, &plan->launches[largest].conv, &options, &found));
        report->improved += found.improved;
        t->flops_left -= t->flops[largest];
        t->flops[largest] = 0;
    }
    return CL_SUCCESS;
}

static cl_int use_winners(mcl_net_plan *plan) {
    for (size_t i = 0; i < plan->info.layer_count; i++)
        if (plan->launches[i].conv.weights)
            MCL_TRY(mcl_net_record_conv(plan, i));
    return CL_SUCCESS;
}

static cl_int tune(mcl_net_plan *plan, const mcl_net_tune_desc *desc, mcl_net_tune_report *report) {
    tuner t = {*desc, .start_ms = mcl_clock_ms()};
    mcl_scope *scratch;
    *report = (mcl_net_tune_report){0};
    if (!(desc->seconds >= 0))
        return MCL_FAIL(CL_INVALID_VALUE, "a budget of %g seconds is no time", desc->seconds);
    t.desc.seconds = desc->seconds > 0 ? desc->seconds : DEFAULT_SECONDS;
    MCL_TRY(mcl_scope_create(NULL, &scratch));
    t.flops = mcl_scope_alloc(scratch, plan->info.layer_count, sizeof *t.flops);
    t.choices = mcl_scope_alloc(scratch, plan->info.layer_count, sizeof *t.choices);
    const cl_int status = t.flops && t.choices ? search(plan, &t, report) : CL_OUT_OF_HOST_MEMORY;
    mcl_scope_destroy(scratch);
    if (report->searched) /* a search that was stopped has winners too */
        MCL_TRY(use_winners(plan));
    return status == CL_SUCCESS && desc->progress ? desc->progress(1, desc->progress_user) : status;
}

cl_int mcl_net_tune(mcl_net_plan *plan, const mcl_net_tune_desc *desc,
                    mcl_net_tune_report *report) {
    const mcl_net *net = plan->net; /* whose tunings change, for its later plans too */
    MCL_TRY(mcl_plan_enter(&plan->base));
    cl_int status = mcl_net_enter(net);
    if (status == CL_SUCCESS)
        status = mcl_plan_leave(&net->base, tune(plan, desc ? desc : &(mcl_net_tune_desc){0},
                                                 report ? report : &(mcl_net_tune_report){0}));
    return mcl_plan_leave(&plan->base, status);
}

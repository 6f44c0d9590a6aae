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
    double *flops; /* of all the layers with the shape of this one, if it is the first such */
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

static bool same_shape(const mcl_net_plan *plan, size_t a, size_t b) {
    const mcl_conv_args *x = &plan->launches[a].conv, *y = &plan->launches[b].conv;
    return y->weights && plan->layers[a].flops == plan->layers[b].flops && x->height == y->height &&
           x->width == y->width && strcmp(plan->layers[a].kernel, plan->layers[b].kernel) == 0 &&
           memcmp(plan->layers[a].shape, plan->layers[b].shape, sizeof plan->layers[a].shape) == 0;
}

static cl_int search(mcl_net_plan *plan, tuner *t, mcl_net_tune_report *report) {
    const size_t count = plan->info.layer_count;
    double flops_left = 0;
    for (size_t i = 0; i < count; i++) {
        size_t first = 0;
        if (!plan->launches[i].conv.weights)
            continue;
        while (!same_shape(plan, i, first))
            first++;
        report->convolutions += first == i;
        t->flops[first] += plan->layers[i].flops;
        flops_left += plan->layers[i].flops;
    }
    for (; report->searched < report->convolutions && seconds_spent(t) < t->desc.seconds;
         report->searched++) {
        size_t largest = 0;
        for (size_t i = 1; i < count; i++)
            largest = t->flops[i] > t->flops[largest] ? i : largest;
        const double left = t->desc.seconds - seconds_spent(t);
        const mcl_tune_desc options = {
            .seconds = fmax(left * t->flops[largest] / flops_left, LEAST_SECONDS),
            .progress = tell_progress,
            .progress_user = t};
        mcl_tune_report found;
        MCL_TRY(mcl_conv_tune(plan->net->conv, &plan->launches[largest].conv, &options, &found));
        report->improved += found.improved;
        flops_left -= t->flops[largest];
        t->flops[largest] = 0;
    }
    for (size_t i = 0; i < count; i++)
        if (plan->launches[i].conv.weights)
            MCL_TRY(mcl_net_record_conv(plan, i));
    return t->desc.progress ? t->desc.progress(1, t->desc.progress_user) : CL_SUCCESS;
}

static cl_int tune(mcl_net_plan *plan, const mcl_net_tune_desc *desc, mcl_net_tune_report *report) {
    tuner t = {*desc, mcl_clock_ms(),
               mcl_scope_alloc(plan->base.rt->scope, plan->info.layer_count, sizeof *t.flops)};
    if (!(desc->seconds >= 0))
        return MCL_FAIL(CL_INVALID_VALUE, "a budget of %g seconds is no time", desc->seconds);
    if (!t.flops)
        return CL_OUT_OF_HOST_MEMORY;
    t.desc.seconds = desc->seconds > 0 ? desc->seconds : DEFAULT_SECONDS;
    *report = (mcl_net_tune_report){0};
    return search(plan, &t, report);
}

cl_int mcl_net_tune(mcl_net_plan *plan, const mcl_net_tune_desc *desc,
                    mcl_net_tune_report *report) {
    const mcl_plan *net = &plan->net->base; /* whose tunings change, for its later plans too */
    MCL_TRY(mcl_plan_enter(&plan->base));
    cl_int status = mcl_plan_enter(net);
    if (status == CL_SUCCESS)
        status = mcl_plan_leave(net, tune(plan, desc ? desc : &(mcl_net_tune_desc){0},
                                          report ? report : &(mcl_net_tune_report){0}));
    return mcl_plan_leave(&plan->base, status);
}

/* A net's life. */
#include "plan.h"

#ifdef __GLIBC__
#include <malloc.h>
#endif

/* The weights lay between small blocks that stay, where glibc would keep their pages. */
static void return_free_memory(void) {
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}

static cl_int pack(const mcl_conv_weights_desc *desc, void *user,
                   const mcl_conv_weights **weights) {
    mcl_net *net = user;
    mcl_conv_weights *packed;
    /* A layer is in memory three times while it is packed, so a large one sets the peak. */
    const size_t count = desc->in_channels / desc->groups * desc->out_channels;
    if (count > 1 << 18 && count > net->weight_bytes / 8)
        return_free_memory();
    MCL_TRY(mcl_conv_weights_create(net->conv, desc, &packed));
    net->weight_bytes += mcl_conv_weights_size(packed);
    *weights = packed;
    return CL_SUCCESS;
}

static cl_int open_net(mcl_plan *base, const void *options) {
    mcl_net *net = (mcl_net *)base;
    const mcl_net_desc *desc = options;
    const mcl_conv_desc conv = {.tuning_path = desc->tuning_path, .no_tuning = desc->no_tuning};
    MCL_TRY(mcl_conv_plan_create(base->rt, &conv, &net->conv));
    MCL_TRY(mcl_net_model_load(base->rt->scope, desc, pack, net, &net->model));
    return_free_memory();
    const net_model *m = net->model;
    net->info = (mcl_net_info){m->inputs,       m->outputs,   m->input_count,
                               m->output_count, m->precision, mcl_conv_plan_warning(net->conv)};
    return CL_SUCCESS;
}

cl_int mcl_net_load(mcl_runtime *rt, const mcl_net_desc *desc, mcl_net **net) {
    mcl_plan *base;
    const cl_int status =
        mcl_plan_create(rt, sizeof **net, open_net, desc ? desc : &(mcl_net_desc){0}, &base);
    *net = (mcl_net *)base;
    return status;
}

cl_int mcl_net_enter(const mcl_net *net) {
    if (mcl_plan_enter(&net->base) != CL_SUCCESS)
        return MCL_FAIL(CL_INVALID_OPERATION,
                        "another thread is making or tuning a plan of this net: make the plans "
                        "one at a time, and then give one to each thread");
    return CL_SUCCESS;
}

void mcl_net_destroy(mcl_net *net) {
    mcl_plan_destroy((mcl_plan *)net);
}

const mcl_net_info *mcl_net_info_of(const mcl_net *net) {
    return &net->info;
}

/* The insides of a net and of a plan. */
#ifndef MALICL_NET_PLAN_H
#define MALICL_NET_PLAN_H

#include "layout.h"

#include <malicl/core.h>

struct mcl_net {
    mcl_plan base; /* holds the program of steps.cl */
    mcl_conv_plan *conv;
    net_model *model;
    mcl_net_info info;
    size_t weight_bytes;
};

typedef struct net_launch {
    mcl_recorded_launch *recorded;
    mcl_conv_args conv; /* if it has `weights` */
    bool uses_ports;
} net_launch;

struct mcl_net_plan {
    mcl_plan base;
    mcl_net *net;
    mcl_net_plan_info info;
    mcl_net_tensor *ports; /* the inputs, and then the outputs */
    mcl_operand *operands; /* what a run does with each port */
    bool *answered;        /* for each output: a run has been enqueued into the plan's own buffer */
    mcl_net_layer *layers;
    net_launch *launches;
    cl_mem arena, constants;
    cl_mem marks; /* of overflow, as in net_begin of steps.cl; NULL if nothing is fp16 */

    cl_event *gates; /* the events that runs still wait for, each retained */
    size_t gate_count;
    bool cancelled; /* one of those has failed since the last mcl_net_wait */
};

/* Like mcl_plan_enter, for the calls that make or tune a plan. */
cl_int mcl_net_enter(const mcl_net *net);

/* Fills in the plan's launches and layers, which have room for the layout's and for the checks of
 * overflow: one before the rest, and one for each output. */
cl_int mcl_net_record(mcl_net_plan *plan, const net_layout *layout);

/* Records a convolution again, with the config that conv now chooses. */
cl_int mcl_net_record_conv(mcl_net_plan *plan, size_t index);

#endif

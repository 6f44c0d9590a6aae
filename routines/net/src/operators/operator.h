/* ONNX's operators. Each has a row in table.c, and a function that spells it in the graph's steps.
 * Those steps bring the shape rule, the folding and the kernel with them. */
#ifndef MALICL_NET_OPERATOR_H
#define MALICL_NET_OPERATOR_H

#include "../model.h"

#include <string.h>

enum {
    NET_MOST_INPUTS = 5 /* of an operator that does not take any number */
};

/* One node, with its operands. `in` has NET_MOST_INPUTS entries or more, and NULL where absent. */
typedef struct net_call {
    net_graph *g;
    net_node *node;
    int64_t opset;
    int code; /* from the node's row */
    net_tensor **in, **out;
} net_call;

/* Returns the node's first output. */
typedef net_tensor *net_lower_fn(const net_call *c);

/* How a node's input 1 is a layer's weights. */
typedef enum net_weights {
    NET_NO_WEIGHTS,
    NET_FILTERS,
    NET_TRANSPOSED_FILTERS,
    NET_MATRIX /* if it is a constant */
} net_weights;

typedef struct net_operator {
    const char *name;
    net_lower_fn *lower;
    size_t least_inputs, most_inputs; /* with a `most_inputs` of 0, any number from 1 */
    const char *attributes;           /* "name name=only|these|values ..." */
    int code;                         /* tells apart the operators that share a function */
    unsigned fixed;                   /* a bit for each input that must be a constant */
    unsigned shapes_only;             /* the same, for inputs whose numbers are not read */
    int since;                        /* the first opset whose meaning this follows */
    net_weights weights;
    bool many_outputs;
} net_operator;

static inline bool net_is_standard(const char *domain) {
    return !*domain || strcmp(domain, "ai.onnx") == 0;
}

/* Returns NULL for an operator that malicl lacks. */
const net_operator *mcl_net_find_operator(const MaliclOnnx__Node *proto);

/* Starts a call, whose `in` the caller fills. Faults name the node from here on. */
net_call mcl_net_call_of(net_graph *g, const net_model *model, net_node *node);

/* Fills `out`. */
void mcl_net_lower(const net_call *c);

/* ---- Attributes ---- */

/* Whole numbers, held within 2^31 either way, so that no product of two can overflow. */
typedef struct net_list {
    size_t count;
    int64_t *values;
    bool given;
} net_list;

/* Returns NULL if the node has none of this name. */
const MaliclOnnx__Attribute *mcl_net_attribute(const net_node *node, const char *name);
int64_t mcl_net_whole_of(const net_call *c, const char *name, int64_t otherwise);
float mcl_net_real_of(const net_call *c, const char *name, float otherwise);
bool mcl_net_text_is(const net_call *c, const char *name, const char *otherwise, const char *text);

/* An attribute in older opsets, and input `index` in newer ones. Either may be left out, as NULL or
 * as -1. The first returns NULL if there is neither. */
net_tensor *mcl_net_operand(const net_call *c, const char *name, int index);
net_list mcl_net_list(const net_call *c, const char *name, int index);
double mcl_net_setting(const net_call *c, const char *name, int index, double otherwise);

/* Fills `values` from an attribute that has exactly `count`, or else with `least`. None is less. */
void mcl_net_fill(const net_call *c, const char *name, int count, int64_t least, int64_t *values);

/* The shape that input `index` lists. */
net_shape mcl_net_shape_from(const net_call *c, int index);

/* Counts a negative place from the end, and holds it from `least` to `most`. */
int64_t mcl_net_place_within(int64_t place, int64_t size, int64_t least, int64_t most);

/* The nearest index of an axis of this size. */
static inline int64_t net_within(int64_t index, int64_t size) {
    return index < 0 ? 0 : index >= size ? size - 1 : index;
}

/* Counts a negative axis from the end, and checks it. */
int mcl_net_axis(const net_call *c, int64_t axis, int rank);

/* A bit for each axis of a list. */
unsigned mcl_net_axis_set(const net_call *c, net_list axes, int rank);

/* ---- The functions of the table, by file ---- */

net_lower_fn mcl_net_op_map, mcl_net_op_power, mcl_net_op_derived, mcl_net_op_curve,
    mcl_net_op_clip, mcl_net_op_batch_norm, mcl_net_op_normalize, mcl_net_op_reduce,
    mcl_net_op_softmax;

net_lower_fn mcl_net_op_identity, mcl_net_op_cast, mcl_net_op_constant, mcl_net_op_fill,
    mcl_net_op_range, mcl_net_op_shape;

net_lower_fn mcl_net_op_reshape, mcl_net_op_flatten, mcl_net_op_squeeze, mcl_net_op_unsqueeze,
    mcl_net_op_transpose, mcl_net_op_slice, mcl_net_op_split, mcl_net_op_concat, mcl_net_op_expand,
    mcl_net_op_tile, mcl_net_op_depth_to_space, mcl_net_op_space_to_depth;

net_lower_fn mcl_net_op_pool, mcl_net_op_pad, mcl_net_op_gather;

net_lower_fn mcl_net_op_resize;

net_lower_fn mcl_net_op_conv, mcl_net_op_conv_transpose, mcl_net_op_gemm, mcl_net_op_matmul;

/* The codes of operators that are no single step. */
enum {
    NET_NEG = NET_COS + 1,
    NET_ABS,
    NET_CEIL,
    NET_RECIPROCAL,
    NET_MISH,
    NET_ELU,
    NET_GREATER,
    NET_NOT,
    NET_MEAN,
    NET_L1,
    NET_L2,
    NET_SUM_SQUARE,
    NET_LOG_SOFTMAX,
    NET_GLOBAL = 64 /* with a reduction's code: over every axis after the channels */
};

/* The pads before and after each of `count` axes of a convolution or a pool, with its auto_pad. */
void mcl_net_pads_of(const net_call *c, int count, const int64_t *sizes, const int64_t *reach,
                     const int64_t *strides, int64_t *pads);

#endif

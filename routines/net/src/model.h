/* A model as it is kept from loading to planning: its nodes in an order that can run, its small
 * constants, and its layers, whose weights have gone to the device. Nothing here calls OpenCL. */
#ifndef MALICL_NET_MODEL_H
#define MALICL_NET_MODEL_H

#include "graph.h"

#include "model.pb-c.h"

/* A tensor that the model names. */
typedef struct net_value {
    const char *name;
    MaliclOnnx__Tensor *source;      /* an initializer */
    struct net_node *maker, *reader; /* `reader` is the last one */
    size_t readers;                  /* nodes, and outputs of the graph */
    bool varies, sized;              /* it depends on the inputs' numbers, or on their sizes */
    net_tensor constant;             /* if that has `data`, which the value owns */
} net_value;

typedef struct net_node {
    MaliclOnnx__Node *proto;
    const char *name;
    const struct net_operator *op; /* NULL if malicl lacks it */
    net_value **in, **out;         /* an absent one is NULL */
    size_t in_count, out_count;
    net_tensor value; /* of its attribute, if that is a tensor; the node owns `data` */
    net_layer *layer;
    bool done; /* folded, or needed by no output */
} net_node;

typedef struct net_model {
    const char *name; /* for messages */
    MaliclOnnx__Model *proto;
    int64_t opset;
    net_value *values; /* sorted by name */
    net_node *nodes;
    size_t value_count, node_count;
    mcl_net_port *inputs, *outputs;
    net_value **input_values, **output_values;
    size_t input_count, output_count;
    mcl_net_precision precision;
    bool half; /* its own weights are fp16 */
} net_model;

/* Takes a layer's weights to the device. */
typedef cl_int (*net_pack_fn)(const mcl_conv_weights_desc *desc, void *user,
                              const mcl_conv_weights **weights);

/* What the stages of loading share. */
typedef struct net_loader {
    net_graph *g;     /* for faults, and for what the model does not keep */
    mcl_scope *scope; /* for what it keeps */
    const mcl_net_desc *desc;
    net_model *model;
    size_t external_bytes;
    net_pack_fn pack;
    void *pack_user;
} net_loader;

/* Goes through the stages below. `scope` owns the model, even after a failure. */
cl_int mcl_net_model_load(mcl_scope *scope, const mcl_net_desc *desc, net_pack_fn pack, void *user,
                          net_model **model);

/* Zeroed memory that the model keeps. */
void *mcl_net_keep(const net_loader *l, size_t count, size_t size);

/* Links the nodes and the values by name, and sorts the nodes. */
void mcl_net_link(net_loader *l);

/* Fails with one message that lists all that malicl lacks. */
void mcl_net_check_support(net_loader *l);

/* Moves a tensor's numbers from the file, or from its data file, into `constant`. If that is
 * NULL, it frees them. `source` may be NULL. */
void mcl_net_take_tensor(net_loader *l, MaliclOnnx__Tensor *source, const char *name,
                         net_tensor *constant);

/* Counts one reader of a value less, and frees a constant that has none left. */
void mcl_net_let_go(net_value *value);

/* What is known of a layer's result, channel by channel: scale * sum + shift, then any slopes. */
typedef struct net_channels {
    int64_t count;
    int rank, axis; /* of the result, as far as the weights tell */
    double *scale, *shift;
    float *slopes;
} net_channels;

/* Fills in the rest of `ch` from the layer's bias, and from the nodes after it that can fold. */
void mcl_net_fold_channels(const net_loader *l, net_node *node, net_channels *ch);

/* Packs the weights of a Conv, ConvTranspose, Gemm or MatMul, with all that folds into them. */
void mcl_net_pack_layer(net_loader *l, net_node *node);

#endif

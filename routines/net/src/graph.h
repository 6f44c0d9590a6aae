/* The flat graph that a model becomes once its sizes are known: tensors, and a few kinds of step.
 * Nothing here calls OpenCL.
 *
 * Each function that adds a step checks its shapes and returns its result. If the operands are
 * constants, it works the result out at once and adds nothing. A fault does not return: it jumps to
 * the mcl_net_attempt that is under way, whose scope owns everything. */
#ifndef MALICL_NET_GRAPH_H
#define MALICL_NET_GRAPH_H

#include <malicl/conv.h>
#include <malicl/net.h>

#include <setjmp.h>
#include <sys/queue.h>

enum {
    RANKS = MCL_NET_MAX_RANK
};

/* ONNX's numbers for the types of element. */
typedef enum net_type {
    NET_FLOAT = 1,
    NET_UINT8,
    NET_INT8,
    NET_UINT16,
    NET_INT16,
    NET_INT32,
    NET_INT64,
    NET_BOOL = 9,
    NET_HALF,
    NET_DOUBLE
} net_type;

static inline bool net_is_real(net_type type) {
    return type == NET_FLOAT || type == NET_HALF || type == NET_DOUBLE;
}

typedef struct net_shape {
    int rank;
    int64_t dims[RANKS];
} net_shape;

/* Where a tensor's elements lie on the device: see layout.h. */
typedef struct net_view {
    struct net_store *store;
    int64_t offset, strides[RANKS];
} net_view;

typedef struct net_tensor {
    net_shape shape;
    net_type type;    /* as the model sees it */
    const void *data; /* of a constant, in row-major order; otherwise NULL */
    net_type stored;  /* the type of `data` */

    struct net_step *maker; /* NULL for a constant or an input */
    size_t readers;         /* steps, and outputs of the graph */

    /* A picture with a border of zeros names the picture, so that a convolution can read that. */
    struct net_tensor *unpadded;
    int64_t pads[4]; /* top, left, bottom, right */

    int inner;     /* the axis whose neighbours are to be neighbours in memory */
    bool for_conv; /* a convolution reads or writes it */
    bool wide;     /* float32 in fp16 too: it lies inside a node, or an fp16 model says so */
    net_view home; /* where its maker should put it, if a later step has a wish */
    net_view view; /* where it is */
} net_tensor;

/* What a map does to each element. Up to NET_SOFTPLUS, they are the OP_ values of steps.cl. */
typedef enum net_op {
    NET_COPY,
    NET_ADD,
    NET_SUB,
    NET_MUL,
    NET_DIV,
    NET_MUL_ADD,
    NET_MIN,
    NET_MAX,
    NET_PRELU,
    NET_POW,
    NET_SOFTMAX, /* for a reduction alone */
    NET_SQRT,
    NET_EXP,
    NET_LOG,
    NET_ERF,
    NET_FLOOR,
    NET_ROUND,
    NET_SOFTPLUS,
    NET_EQUAL, /* this and the rest are for constants alone */
    NET_LESS,
    NET_WHERE,
    NET_MOD,
    NET_SIN,
    NET_COS
} net_op;

/* An activation, with a clamp's bounds or a slope and an intercept. */
typedef struct net_curve {
    mcl_activation kind;
    float a, b;
} net_curve;

/* Axis i of the result walks axis `axes[i]` of the source in `steps[i]`, which can be 0. */
typedef struct net_walk {
    net_shape shape;
    int axes[RANKS];
    int64_t steps[RANKS];
    int64_t starts[RANKS]; /* for each axis of the source */
} net_walk;

/* A source index and its weight. A weight of 0 leaves the element out. */
typedef struct net_tap {
    cl_int index;
    cl_float weight;
} net_tap;

/* Each of the `size` results along `axis` is made of `count` taps. */
typedef struct net_taps {
    int axis;
    int64_t size, count;
    net_tap *taps;
    int64_t start; /* on the device, in taps */
} net_taps;

/* A convolution, or a product with constant weights, as the loader has packed it. */
typedef struct net_layer {
    const mcl_conv_weights *weights;
    int64_t in_channels, out_channels, groups, window[2]; /* each pair is y, then x */
    bool has_slopes;
    int rank;          /* of the weights in the model */
    int64_t spread[2]; /* the window of a ConvTranspose, with its dilation */
} net_layer;

typedef struct net_conv {
    const net_layer *layer;
    int axis; /* of the channels: 1, or the last for a product */
    int64_t stride[2], dilation[2], pads[4];
    bool residual_last;
} net_conv;

typedef enum net_step_kind {
    NET_RESHAPE, /* these three mostly launch nothing */
    NET_WALK,
    NET_JOIN,
    NET_MAP,    /* out = curve(op(in...)), with broadcasting */
    NET_REDUCE, /* op over the axes from `axis` to `last_axis`, times `number` */
    NET_WINDOW, /* NET_ADD or NET_MAX over the taps of two axes, or `number` if there are none */
    NET_MATMUL,
    NET_CONV /* in[1] is any residual */
} net_step_kind;

typedef struct net_step {
    TAILQ_ENTRY(net_step) link;
    net_step_kind kind;
    const char *name;
    net_tensor *out, **in;
    size_t in_count;
    net_op op;
    net_curve curve;
    int axis, last_axis;
    float number;
    union {
        net_walk walk;
        net_taps taps[2];
        net_conv conv;
    };
} net_step;

typedef struct net_graph {
    mcl_scope *scope;
    TAILQ_HEAD(net_steps, net_step) steps;
    size_t step_count, folded; /* against the limits */
    const char *file;          /* for messages */
    const char *layer, *kind;  /* the node in hand and its operator, or NULL */
    jmp_buf escape;
    cl_int status;
} net_graph;

/* Starts an empty graph, and calls `work`. Returns the status of any fault. */
cl_int mcl_net_attempt(net_graph *g, mcl_scope *scope, const char *file,
                       void (*work)(net_graph *g, void *user), void *user);

/* The message gets the file and the node in front. */
_Noreturn void mcl_net_fail(net_graph *g, cl_int status, const char *format, ...) MCL_PRINTF(3, 4);
#define NET_NEED(g, condition, ...)                                                                \
    ((condition) ? (void)0 : mcl_net_fail(g, MCL_ERROR_BAD_DATA, __VA_ARGS__))
#define NET_SUPPORT(g, condition, ...)                                                             \
    ((condition) ? (void)0 : mcl_net_fail(g, MCL_ERROR_UNSUPPORTED, __VA_ARGS__))

/* Replaces the control characters in a model's text, which a terminal would obey. */
char *mcl_net_plain(char *text);

/* Returns `memory`, and fails if that is NULL. */
void *mcl_net_got(net_graph *g, void *memory);

/* Zeroed memory that the graph's scope owns. */
void *mcl_net_alloc(net_graph *g, size_t count, size_t size);

/* Counts work on the host against MCL_NET_MAX_FOLDED. */
void mcl_net_spend(net_graph *g, int64_t elements);

/* ---- Shapes ---- */

int64_t mcl_net_count(const net_shape *shape);
bool mcl_net_same_shape(const net_shape *a, const net_shape *b);
void mcl_net_check_shape(net_graph *g, const net_shape *shape);
void mcl_net_push(net_graph *g, net_shape *shape, int64_t size);
net_shape mcl_net_broadcast(net_graph *g, const net_shape *a, const net_shape *b);

/* Such as "1x3x224x224". */
typedef struct net_text {
    char text[128];
} net_text;
net_text mcl_net_spell(const net_shape *shape);

/* Steps `at` to the next index in row-major order. */
void mcl_net_advance(const net_shape *shape, int64_t at[RANKS]);

/* ---- Constants ---- */

/* Returns 0 for a type that malicl does not read. */
size_t mcl_net_type_size(net_type type);
double mcl_net_number(const net_tensor *constant, int64_t index);

/* A new constant, whose elements mcl_net_set fills in. */
net_tensor *mcl_net_constant(net_graph *g, net_type type, net_shape shape);
void mcl_net_set(net_tensor *constant, int64_t index, double value);
net_tensor *mcl_net_scalar(net_graph *g, double value);

/* Fills in the result of a step whose operands are all constants. Returns false if the host has no
 * way to. */
bool mcl_net_fold(net_graph *g, const net_step *step);

/* ---- Steps ---- */

net_tensor *mcl_net_new_tensor(net_graph *g, net_type type, net_shape shape);
net_step *mcl_net_new_step(net_graph *g, net_step_kind kind, net_tensor *out, net_tensor *const *in,
                           size_t in_count);

net_tensor *mcl_net_reshape(net_graph *g, net_tensor *x, net_shape shape);

/* The walk that changes nothing, for the caller to alter. */
net_walk mcl_net_whole(const net_tensor *x);
net_tensor *mcl_net_walk(net_graph *g, net_tensor *x, const net_walk *walk);
net_tensor *mcl_net_slice(net_graph *g, net_tensor *x, int axis, int64_t start, int64_t size);
net_tensor *mcl_net_transpose(net_graph *g, net_tensor *x, const int *order);
net_tensor *mcl_net_expand(net_graph *g, net_tensor *x, net_shape shape);
net_tensor *mcl_net_join(net_graph *g, net_tensor *const *parts, size_t count, int axis);

/* Takes from one to three operands. Any after the first may be NULL. */
#define NET_APPLY(g, op, ...) mcl_net_map(g, op, (net_tensor *[3]){__VA_ARGS__})
net_tensor *mcl_net_map(net_graph *g, net_op op, net_tensor *const in[3]);
net_tensor *mcl_net_activate(net_graph *g, net_tensor *x, net_curve curve);

/* The axes stay, with a size of 1, unless `op` is NET_SOFTMAX. */
net_tensor *mcl_net_reduce(net_graph *g, net_op op, net_tensor *x, int axis, int last_axis,
                           bool mean);

/* Zeroed taps, for the caller to fill in. */
net_taps mcl_net_new_taps(net_graph *g, int axis, int64_t size, int64_t count);

/* Applies the taps of `count` different axes. */
net_tensor *mcl_net_window(net_graph *g, net_op op, net_tensor *x, const net_taps *taps, int count,
                           float otherwise);

net_tensor *mcl_net_matmul(net_graph *g, net_tensor *a, net_tensor *b);
net_tensor *mcl_net_convolve(net_graph *g, net_tensor *x, net_conv conv);

/* Drops the steps that no output needs, and fuses those that one launch can do. */
void mcl_net_fuse(net_graph *g, net_tensor *const *outputs, size_t output_count);

#endif

/* Runs ONNX vision networks on the device, from an ordinary .onnx file.
 *
 *     mcl_net *net;
 *     mcl_net_plan *plan;
 *     MCL_TRY(mcl_net_load(rt, &(mcl_net_desc){.path = "resnet18.onnx"}, &net));
 *     MCL_TRY(mcl_net_plan_create(net, NULL, &plan));
 *     ... fill mcl_net_plan_info_of(plan)->inputs[0].buffer ...
 *     MCL_TRY(mcl_net_enqueue(plan, NULL));
 *     MCL_TRY(mcl_net_map_output(plan, rt, 0, &mapping));
 *
 * A net holds the model, with its weights on the device. A plan holds the memory and the recorded
 * launches for inputs of one size. If two threads use one net or one plan at once, the second gets
 * CL_INVALID_OPERATION. Different plans of one net may run from different threads. */
#ifndef MALICL_NET_H
#define MALICL_NET_H

#include <malicl/malicl.h>

MCL_BEGIN_DECLS

/* A model past one of these limits is refused with MCL_ERROR_TOO_LARGE. */
#define MCL_NET_MAX_RANK 6                        /* the axes of a tensor */
#define MCL_NET_MAX_NODES 32768                   /* in a graph */
#define MCL_NET_MAX_FILE_SIZE ((size_t)INT32_MAX) /* bytes in a model, or in all its data files */
#define MCL_NET_MAX_ELEMENTS ((size_t)INT32_MAX)  /* in a tensor, and in all live ones together */
#define MCL_NET_MAX_FOLDED ((size_t)1 << 28)      /* elements of constants worked out on the host */

/* The arithmetic of a network. Its inputs and outputs keep the model's types in any case. What an
 * fp16 model casts to float32 stays so, until a convolution or a product with weights reads it. */
typedef enum mcl_net_precision {
    MCL_NET_AS_MODEL, /* MCL_NET_F16 if the model's weights are fp16, and otherwise MCL_NET_F32 */
    MCL_NET_F32,      /* float32 throughout */
    MCL_NET_F16,      /* weights and tensors are fp16, and sums are float32 */
    MCL_NET_F16_HALF_SUMS /* the convolutions' sums are fp16 too, where a device gains by that */
} mcl_net_precision;

/* Where a model is, and how it is to run. */
typedef struct mcl_net_desc {
    const char *path;   /* an .onnx file; any data files lie in its folder */
    const void *data;   /* instead of `path`: the bytes of such a file */
    size_t size;        /* of `data` */
    const char *folder; /* for `data` alone: where its data files are, if it has any */

    mcl_net_precision precision;
    const char *tuning_path; /* as in mcl_conv_desc */
    bool no_tuning;          /* as in mcl_conv_desc */
} mcl_net_desc;

/* A model whose weights are on the device. */
typedef struct mcl_net mcl_net;

/* Reads a model and puts its weights on the device. It compiles nothing, and keeps no copy of the
 * file or of the weights. `rt` owns the net.
 *
 * A damaged model is MCL_ERROR_BAD_DATA. If the model has operators or attributes that malicl
 * lacks, the call returns MCL_ERROR_UNSUPPORTED, and the message lists them all. */
cl_int mcl_net_load(mcl_runtime *rt, const mcl_net_desc *desc, mcl_net **net);

/* Releases a net and its plans before its runtime does. Work that is enqueued still runs. Accepts
 * NULL. */
void mcl_net_destroy(mcl_net *net);

/* An input or an output, as the model declares it. */
typedef struct mcl_net_port {
    const char *name;
    mcl_type type;                            /* MCL_F32 or MCL_F16; an input can also be MCL_U8 */
    int rank;                                 /* -1 if the model does not say */
    int64_t shape[MCL_NET_MAX_RANK];          /* -1 where a size is open */
    const char *size_names[MCL_NET_MAX_RANK]; /* of open sizes, such as "batch", or else NULL */

    /* For an output, the operator that computes it, such as "Softmax", and otherwise "". Operators
     * that only copy, reshape or cast are passed over. */
    const char *last_operator;
} mcl_net_port;

/* What a net is. */
typedef struct mcl_net_info {
    const mcl_net_port *inputs, *outputs; /* in the model's order */
    size_t input_count, output_count;
    mcl_net_precision precision; /* never MCL_NET_AS_MODEL */
    const char *warning;         /* why a tuning was passed over, or NULL */
} mcl_net_info;

/* Returns the net's description, which the net owns. */
const mcl_net_info *mcl_net_info_of(const mcl_net *net);

/* The size of one input. */
typedef struct mcl_net_input { /* NOLINT(clang-analyzer-optin.performance.Padding) */
    const char *name;          /* the default is the input at this place in the model's order */
    int rank;                  /* the default is the model's shape, with 1 for an open first size */
    size_t shape[MCL_NET_MAX_RANK]; /* in the model's order of axes */

    /* Set this for an input of pictures with up to 4 channels that malicl::frame will write. Its
     * buffer is then NHWC with 4 elements for each pixel, in the network's own precision, which is
     * what the first convolution reads. The spare elements are ignored. The model's input is taken
     * for NCHW if its second size is 4 or less, and otherwise for NHWC. */
    bool pixels;
} mcl_net_input;

/* The sizes of a plan. */
typedef struct mcl_net_plan_desc {
    const mcl_net_input *inputs; /* those that are not listed get the defaults */
    size_t input_count;
} mcl_net_plan_desc;

/* A net that is ready to run on inputs of one size. */
typedef struct mcl_net_plan mcl_net_plan;

/* Fixes the open sizes, plans the memory, compiles, and records the launches. The net owns the
 * plan, and can have several for different sizes. `desc` may be NULL. */
cl_int mcl_net_plan_create(mcl_net *net, const mcl_net_plan_desc *desc, mcl_net_plan **plan);

/* Releases a plan before its net does. Work that is enqueued still runs. Accepts NULL. */
void mcl_net_plan_destroy(mcl_net_plan *plan);

/* An input or an output of a plan. Its elements are in row-major order with no gaps, unless it is
 * an input with `pixels`. */
typedef struct mcl_net_tensor {
    const char *name;
    mcl_type type; /* of the elements in `buffer` */
    int rank;
    size_t shape[MCL_NET_MAX_RANK];
    size_t height, width; /* of an input with `pixels`, and otherwise 0 */
    cl_mem buffer;        /* which the plan owns, and you can map */
    size_t size;          /* in bytes */
} mcl_net_tensor;

/* One launch of a plan. */
typedef struct mcl_net_layer {
    const char *name; /* of its node in the model, or of that node's output */
    char kernel[128]; /* such as "direct pixels=3 channels=8 items=64" */
    int rank;
    size_t shape[MCL_NET_MAX_RANK]; /* of its result */
    double flops;                   /* a multiply-add counts as two */
} mcl_net_layer;

/* What a plan is. */
typedef struct mcl_net_plan_info {
    const mcl_net_tensor *inputs, *outputs; /* in the model's order */
    size_t input_count, output_count;
    const mcl_net_layer *layers; /* in the order in which they run */
    size_t layer_count;
    size_t device_bytes; /* of the plan's memory, and of the net's weights */
} mcl_net_plan_info;

/* Returns the plan's description, which the plan owns. */
const mcl_net_plan_info *mcl_net_plan_info_of(const mcl_net_plan *plan);

/* One run. */
typedef struct mcl_net_args {
    /* Optional: a buffer for each input, or for each output, to use in place of the plan's own. An
     * entry that is NULL keeps the plan's. With these, several frames can be in flight. */
    const cl_mem *inputs, *outputs;

    const cl_event *wait_list;
    cl_uint wait_count;
    cl_event *event;   /* optional: completes when the outputs are ready; the caller owns it */
    double *kernel_ms; /* optional: wait, and store the run time, by mcl_runtime_clock's clock */
    double *layer_ms;  /* optional: the same, with an entry for each of the plan's layers */
} mcl_net_args;

/* Enqueues one run and returns without waiting. It neither compiles nor allocates device memory.
 * `args` may be NULL. If an event in `wait_list` has already failed, the call returns -14 and
 * enqueues nothing.
 *
 * If a layer overflows in fp16, every output of that run is NaN, and mcl_net_wait says where. */
cl_int mcl_net_enqueue(mcl_net_plan *plan, const mcl_net_args *args);

/* Waits for the plan's runs. If a layer has overflowed since the last call, this returns
 * MCL_ERROR_WRONG_RESULT, and the message names the layer. If an event that a run waited for has
 * failed since then, it returns -14. */
cl_int mcl_net_wait(mcl_net_plan *plan);

/* Calls mcl_net_wait, and maps one of the plan's own outputs for reading. It fails if no run has
 * written that output. Call mcl_unmap with the same `rt` before the next run. */
cl_int mcl_net_map_output(mcl_net_plan *plan, mcl_runtime *rt, size_t index, mcl_mapping *mapping);

/* The options of a search. */
typedef struct mcl_net_tune_desc {
    double seconds;           /* the budget for the whole network; the default is 60 */
    mcl_progress_fn progress; /* optional; stopping keeps the winners so far */
    void *progress_user;
} mcl_net_tune_desc;

/* What a search did. */
typedef struct mcl_net_tune_report {
    size_t convolutions; /* of distinct shapes in the plan */
    size_t searched;     /* of those, before the budget ran out */
    size_t improved;     /* of those, with a winner that is not the default */
} mcl_net_tune_report;

/* Tunes the plan's convolutions with mcl_conv_tune, the largest first, and stores the winners. The
 * plan then uses them, and so do later plans in any process. `desc` and `report` may be NULL. */
cl_int mcl_net_tune(mcl_net_plan *plan, const mcl_net_tune_desc *desc, mcl_net_tune_report *report);

MCL_END_DECLS

#endif

/* 2D convolution in float32 and fp16, on the caller's queue and buffers. One launch computes
 *
 *     output = activation(convolution(input, weights) + bias + residual)
 *
 * or adds the residual after the activation. It reads the input in place, and needs no scratch
 * memory. As in ONNX and PyTorch, the window is not flipped. */
#ifndef MALICL_CONV_H
#define MALICL_CONV_H

#include <malicl/malicl.h>
#include <malicl/tune.h>

MCL_BEGIN_DECLS

/* The kernels index with 32 bits, so a tensor must end within this many elements of the start of
 * its buffer. The same limit holds for the packed weights. */
#define MCL_CONV_MAX_ELEMENTS ((size_t)INT32_MAX)

/* The limit for a picture's side, a stride, a padding, and the reach of a dilated window. */
#define MCL_CONV_MAX_SIDE ((size_t)1 << 24)

/* A plan owns compiled kernels, and serves every type and shape. If two threads use one plan at
 * once, the second gets CL_INVALID_OPERATION. */
typedef struct mcl_conv_plan mcl_conv_plan;

/* The options of a plan. */
typedef struct mcl_conv_desc {
    const char *tuning_path; /* the file of mcl_conv_tune; the default is mcl_tuning_path's */
    bool no_tuning;          /* use the built-in table alone */
    const char *parameters;  /* optional, for experiments: a text like mcl_conv_choice's, which is
                                then used for every convolution */
} mcl_conv_desc;

/* Makes a plan for the queue of `rt`, which may be in order or out of order. `rt` owns the plan.
 * `desc` may be NULL. */
cl_int mcl_conv_plan_create(mcl_runtime *rt, const mcl_conv_desc *desc, mcl_conv_plan **plan);

/* Releases a plan and its weights before its runtime does. Work that is enqueued still runs.
 * Accepts NULL. */
void mcl_conv_plan_destroy(mcl_conv_plan *plan);

/* Says why the plan could not read its tuning file or an entry of it, or returns NULL. The plan
 * owns the text. An entry that reads well but cannot compute its layer gives no warning. That layer
 * gets the built-in choice, and `tuned` in its mcl_conv_choice is false. */
const char *mcl_conv_plan_warning(const mcl_conv_plan *plan);

/* A layer's weights and bias on the device, in the order that the kernels read. They serve inputs
 * of any size, with any stride, padding and tuning. */
typedef struct mcl_conv_weights mcl_conv_weights;

/* A layer's weights in host memory. */
typedef struct mcl_conv_weights_desc {
    mcl_type type; /* of the tensors, and of the weights on the device: MCL_F32 or MCL_F16 */

    /* By default fp16 products are summed in float32. With `half_sums` a Mali from Bifrost on sums
     * them in fp16, which is up to twice as fast, but loses accuracy and overflows past 65504.
     * Depthwise layers and devices that would gain nothing keep float sums, as mcl_conv_choose
     * tells you. */
    bool half_sums;

    size_t in_channels, out_channels;
    size_t groups; /* 0 stands for 1. A depthwise layer has one for each channel */
    size_t kernel_height, kernel_width;

    /* [out_channels][in_channels / groups][kernel_height][kernel_width], as in ONNX and PyTorch. */
    const float *values;
    const float *bias;   /* optional: one for each output channel */
    const float *slopes; /* for MCL_PRELU alone: one for each output channel */
} mcl_conv_weights_desc;

/* Packs the weights, which the plan then owns. Your arrays are not needed after the call. */
cl_int mcl_conv_weights_create(mcl_conv_plan *plan, const mcl_conv_weights_desc *desc,
                               mcl_conv_weights **weights);

/* Releases weights before their plan does. Work that is enqueued or recorded still runs. Accepts
 * NULL. */
void mcl_conv_weights_destroy(mcl_conv_weights *weights);

/* Returns the bytes of device memory that the weights take. */
size_t mcl_conv_weights_size(const mcl_conv_weights *weights);

/* A tensor in NHWC order. Channel c of pixel p is the element offset + p * pixel_stride + c, where
 * p counts through the rows and the whole batch. Multiples of 4 are fastest. */
typedef struct mcl_conv_tensor {
    cl_mem buffer;
    size_t offset;       /* in elements */
    size_t pixel_stride; /* in elements; the default is the number of channels */
} mcl_conv_tensor;

/* One convolution. */
typedef struct mcl_conv_args {
    const mcl_conv_weights *weights;
    size_t batch;                                    /* 0 stands for 1 */
    size_t height, width;                            /* of the input */
    size_t stride_y, stride_x;                       /* 0 stands for 1 */
    size_t dilation_y, dilation_x;                   /* 0 stands for 1 */
    size_t pad_top, pad_left, pad_bottom, pad_right; /* with zeros */

    mcl_conv_tensor input, output;
    mcl_conv_tensor residual; /* optional: of the output's shape. It may be the output itself */
    bool residual_last;       /* add the residual after the activation, and not before it */

    mcl_activation activation;
    float clamp_min, clamp_max; /* for MCL_CLAMP */
    float slope;                /* for MCL_LEAKY_RELU and MCL_HARD_SIGMOID */
    float intercept;            /* for MCL_HARD_SIGMOID */

    /* Optional, for fp16: a buffer that starts with a cl_uint. If a sum or a result is past the
     * range of fp16, or is NaN, that number is lowered to `overflow_mark`. */
    cl_mem overflow;
    cl_uint overflow_mark;

    const cl_event *wait_list;
    cl_uint wait_count;
    cl_event *event;   /* optional: completes when the output is ready; the caller owns it */
    double *kernel_ms; /* optional: wait, and store the run time, by mcl_runtime_clock's clock */
} mcl_conv_args;

/* Enqueues the convolution and returns without waiting. An output that overlaps the input is
 * refused, but the two may be different channels of one tensor. If an event in `wait_list` has
 * already failed, the call returns -14 and enqueues nothing. */
cl_int mcl_conv_enqueue(mcl_conv_plan *plan, const mcl_conv_args *args);

/* Records the convolution for mcl_recorded_launch_replay, and does not run it. `rt` owns the
 * recording, and has the plan's queue. Events and `kernel_ms` belong to each replay, so `args`
 * with any of them are refused. */
cl_int mcl_conv_record(mcl_conv_plan *plan, mcl_runtime *rt, const mcl_conv_args *args,
                       mcl_recorded_launch **launch);

/* Compiles what these arguments need, so that a later call does not stop for it. The tensors need
 * no buffers yet. */
cl_int mcl_conv_compile(mcl_conv_plan *plan, const mcl_conv_args *args);

/* How a convolution is computed. */
typedef struct mcl_conv_choice {
    size_t out_height, out_width;
    char parameters[128]; /* the kernel and its sizes, such as "direct pixels=3 channels=8 ..." */
    char workload[160];   /* the type and shape, as a tuning file spells them. Convolutions with the
                             same text share one winner */
    bool half_sums;       /* the sums are fp16 */
    bool tuned;           /* the choice comes from the tuning file */
} mcl_conv_choice;

/* Tells the output's size, and how it would be computed. The tensors need no buffers yet. */
cl_int mcl_conv_choose(const mcl_conv_plan *plan, const mcl_conv_args *args,
                       mcl_conv_choice *choice);

/* Searches for the fastest way to compute a convolution of this shape, on tensors of its own, so
 * those in `args` need no buffers. The plan uses the winner from now on, and later plans read it
 * from the tuning file.
 *
 * `options` gives the time budget and the progress callbacks, as for mcl_tune_search. `options`
 * and `report` may be NULL. The plan owns the texts in `report`. */
cl_int mcl_conv_tune(mcl_conv_plan *plan, const mcl_conv_args *args, const mcl_tune_desc *options,
                     mcl_tune_report *report);

MCL_END_DECLS

#endif

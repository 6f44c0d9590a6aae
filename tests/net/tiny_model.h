/* Small ONNX models for the C tests, from text with a line for each part:
 *
 *     input x 1 3 ? ?         a float32 input, with two open sizes
 *     weights w 0.5 8 3 1 1   an initializer of 8x3x1x1, with 0.5 times tiny_weight's numbers
 *     Conv x w > y pads=0,0,0,0   a node, named by its output, with lists of whole numbers
 *     output y
 */
#ifndef TINY_MODEL_H
#define TINY_MODEL_H

#include <malicl/net.h>

/* From -0.5 to 0.75, and exact in fp16. */
float tiny_weight(size_t index);

/* The text is trusted. */
cl_int tiny_model_load(mcl_runtime *rt, const char *text, mcl_net_precision precision,
                       mcl_net **net);

/* Both outputs of this one have tiny_check as their reference. */
#define TINY_NET                                                                                   \
    "input x ? 3 ? ?\n weights w 1 5 3 1 1\n Conv x w > sums\n Relu sums > map\n"                  \
    "GlobalAveragePool map > means\n output means\n output map"

/* Plans TINY_NET for a batch of 2. */
cl_int tiny_plan(mcl_net *net, size_t height, size_t width, bool pixels, mcl_net_plan **plan);

/* The input that tiny_check expects, at a place in NCHW order. */
float tiny_input(size_t index, unsigned seed);
cl_int tiny_fill(mcl_runtime *rt, cl_mem input, unsigned seed);

/* Returns MCL_ERROR_WRONG_RESULT unless the buffers hold the outputs for that seed. If `outputs` is
 * NULL, they are the plan's own. */
cl_int tiny_check(mcl_runtime *rt, const mcl_net_plan *plan, const cl_mem *outputs, unsigned seed);

#endif

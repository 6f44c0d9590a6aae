/* The layers that the benchmark times, as text. */
#ifndef BENCH_CONV_LAYERS_H
#define BENCH_CONV_LAYERS_H

#include "conv_reference.h"

/* Returns the comma list of a network's distinct layers, or NULL if `name` is not a network. */
const char *layers_of_network(const char *name);

/* Reads HxWxC:OUT, where OUT is the number of output channels or "dw" for depthwise. It may go on
 * with :kN for the window, :sN for the stride, :dN for the dilation and :gN for the groups. The
 * padding is half of the window, and channels are padded to 4, as in a network. */
cl_int layer_parse(const char *text, conv_problem *problem);

#endif

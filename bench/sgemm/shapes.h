/* The products to time, from a list such as "standard,512,64x64x9:TN:f16". */
#ifndef BENCH_SHAPES_H
#define BENCH_SHAPES_H

#include "contender.h"

enum {
    MAX_SHAPES = 256
};

/* Adds the list's products to `products`, each as a copy of `options` with its own shape. */
cl_int shapes_parse(const char *list, const match *options, match *products, size_t *count);

#endif

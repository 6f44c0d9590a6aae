/* The frames that the sample draws if it has no input: one shape in each. */
#ifndef SHAPES_H
#define SHAPES_H

#include "frame_input.h"

/* In the order of the built-in network's scores. */
typedef enum shape_kind {
    CIRCLE,
    SQUARE,
    TRIANGLE,
    CROSS,
    RING,
    SHAPE_COUNT
} shape_kind;

extern const char *const shape_names[SHAPE_COUNT];
extern const frame_painter shapes_painter;

shape_kind shape_in_frame(uint64_t number);

#endif

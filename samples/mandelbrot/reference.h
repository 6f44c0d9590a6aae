/* Checks a picture against the textbook loop, in doubles on the CPU. */
#ifndef MANDELBROT_REFERENCE_H
#define MANDELBROT_REFERENCE_H

#include "view.h"

typedef struct reference_tally {
    size_t checked;  /* a random choice of the pixels, since the CPU would take too long over all */
    size_t matching; /* the rest lie where the smallest move changes the colour */
} reference_tally;

/* MCL_ERROR_WRONG_RESULT if the RGBA `pixels` do not show `v`. */
cl_int reference_check(const view *v, const unsigned char *pixels, size_t row_pitch,
                       reference_tally *tally);

#endif

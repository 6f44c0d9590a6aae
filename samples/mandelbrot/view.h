/* Which part of the plane a picture shows. */
#ifndef MANDELBROT_VIEW_H
#define MANDELBROT_VIEW_H

#include <malicl/malicl.h>

#define VIEW_ESCAPE 65536.0 /* ESCAPE in mandelbrot.cl */
#define VIEW_MAX_ITERATIONS 1000000

typedef struct view {
    size_t size[2];   /* pixels */
    double centre[2]; /* real and imaginary */
    double zoom;      /* at 1, the picture's shorter side spans 2.5 */
    size_t iterations;
} view;

/* The distance between neighbouring pixels. */
double view_step(const view *v);

/* Whether that is too fine for coordinates in floats. */
bool view_is_deep(const view *v);

/* The zoom past which even the host's doubles cannot tell this picture's pixels apart. */
double view_max_zoom(const view *v);

#endif

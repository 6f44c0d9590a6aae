/* The numbers that buffers and images hold, so that they can be compared and printed as such. */
#ifndef MALICL_CAPTURE_ELEMENT_H
#define MALICL_CAPTURE_ELEMENT_H

#include <malicl/malicl.h>

typedef enum mcl_element_class {
    MCL_ELEMENT_UNKNOWN, /* a byte of something else */
    MCL_ELEMENT_SIGNED,
    MCL_ELEMENT_UNSIGNED,
    MCL_ELEMENT_FLOAT,
    MCL_ELEMENT_SNORM,
    MCL_ELEMENT_UNORM
} mcl_element_class;

typedef struct mcl_element {
    mcl_element_class class;
    size_t size;
    size_t lanes; /* of the vector that it was named by */
} mcl_element;

/* Of a built-in type such as "uint" or "float4*". */
mcl_element mcl_element_of_name(const char *type);

/* Of a typedef that `source` makes, found by running a small kernel appended to it. */
mcl_element mcl_element_of_typedef(mcl_runtime *rt, const char *source, const char *options,
                                   const char *type);

mcl_element mcl_element_of_image(cl_image_format format);

static inline bool mcl_element_is_real(mcl_element element) {
    return element.class >= MCL_ELEMENT_FLOAT;
}

/* The value of a real element. */
double mcl_element_value(mcl_element element, const void *bytes);

/* Changes an element by more than `tolerance` and its own size, if it is real, and else by 1. An
 * index or a count then stays close to one that is valid. */
void mcl_element_alter(mcl_element element, double tolerance, void *bytes);

typedef struct mcl_element_text {
    char text[32];
} mcl_element_text;
mcl_element_text mcl_element_print(mcl_element element, const void *bytes);

#endif

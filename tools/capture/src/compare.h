/* Comparing a replay's outputs with the captured ones. */
#ifndef MALICL_CAPTURE_COMPARE_H
#define MALICL_CAPTURE_COMPARE_H

#include "element.h"
#include "region.h"

#include <malicl/replay.h>

typedef struct mcl_comparison {
    const mcl_capture *capture;
    const mcl_replay_desc *desc;
    mcl_replay_report *report; /* counts and errors add up in it */
    mcl_element *elements;     /* of each argument; zeros until mcl_compare_element has found it */
    uint8_t *const *expected;  /* optional: blocks' contents, or NULL for the captured ones */
    char first[512];           /* the first difference, in words */
} mcl_comparison;

/* What an argument holds. Finding that out may take a build. */
mcl_element mcl_compare_element(mcl_runtime *rt, const mcl_comparison *comparison, size_t index);

/* Compares one memory argument, whose contents are now in `region`. A difference is no failure. */
cl_int mcl_compare_arg(mcl_runtime *rt, mcl_comparison *comparison, size_t index,
                       const mcl_region *region);

#endif

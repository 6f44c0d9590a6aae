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
    mcl_element
        *elements;   /* of each argument; found at its first unequal byte, by a build if need be */
    char first[512]; /* the first difference, in words */
} mcl_comparison;

/* Compares one memory argument, whose contents are now in `region`. A difference is no failure. */
cl_int mcl_compare_arg(mcl_runtime *rt, mcl_comparison *comparison, size_t index,
                       const mcl_region *region);

#endif

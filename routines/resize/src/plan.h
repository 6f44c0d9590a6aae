/* The plan, for the tuner and the tests, which give it tunings of their own. */
#ifndef MALICL_RESIZE_PLAN_H
#define MALICL_RESIZE_PLAN_H

#include "run.h"

struct mcl_resize_plan {
    mcl_plan base;
    mcl_resize_desc desc; /* with its defaults filled in */
    resize_tuning tuning;
    resize_job job; /* for the latest sizes */
};

/* Replaces the plan's tuning, and builds its program. Its kind of memory stays as it is. */
cl_int mcl_resize_plan_set_tuning(mcl_resize_plan *plan, const resize_tuning *tuning);

#endif

/* A plan's insides, and the winners of searches that it knows. */
#ifndef MALICL_CONV_PLAN_H
#define MALICL_CONV_PLAN_H

#include "config.h"

enum {
    CONV_KEY_TEXT = sizeof((mcl_conv_choice){0}.workload)
};

typedef struct conv_tuned {
    struct conv_tuned *next;
    char key[CONV_KEY_TEXT]; /* the layer, as the tuning file spells it */
    conv_config config;
} conv_tuned;

struct mcl_conv_plan {
    mcl_plan base;
    conv_config forced;      /* if it has a kernel, it is used for every layer */
    const char *tuning_path; /* NULL if there is no place for the file */
    conv_tuned *tuned;       /* newest first */
    char warning[512];
};

/* Such as "f32 1x56x56x64 to 56x56x64 groups=1 window=3x3 stride=1x1 dilation=1x1". */
void mcl_conv_spell_key(const conv_layer *layer, char key[CONV_KEY_TEXT]);

/* Reads the plan's tuning file, if it exists. What is wrong with it becomes the plan's warning. */
cl_int mcl_conv_tuning_load(mcl_conv_plan *plan);

/* Adds a winner to the plan, and to its file unless `set_aside` is NULL. */
cl_int mcl_conv_tuning_store(mcl_conv_plan *plan, const conv_layer *layer,
                             const conv_config *config, bool *set_aside);

/* Returns the winner for this layer, or NULL. */
const conv_config *mcl_conv_tuning_find(const mcl_conv_plan *plan, const conv_layer *layer);

/* Enqueues a layer whose buffers have been checked. */
cl_int mcl_conv_run(mcl_conv_plan *plan, const conv_layer *layer, const conv_config *config,
                    const mcl_call *call);

#endif

/* What a model takes and what it gives, worked out from its ports. */
#ifndef MODEL_H
#define MODEL_H

#include "labels.h"
#include "settings.h"

typedef struct model {
    const char *name; /* for messages */
    const mcl_net_info *info;
    mcl_net_input input; /* for mcl_net_plan_create */
    size_t width, height;
    mcl_frame_plan_desc conversion; /* all but the format and the type */

    mcl_type score_type;
    size_t score_count, class_count; /* one score stands for two classes: no and yes */
    labels labels;                   /* `names` is NULL if there are none */
} model;

/* Reads the labels into `scope`. Refuses a model that is no classifier of pictures, or that does
 * not suit the options, before anything is compiled for it. */
cl_int model_inspect(mcl_scope *scope, const mcl_net_info *info, const settings *o, model *m);

/* The output's sizes may have been open until the plan was made. */
cl_int model_count_classes(const mcl_net_tensor *output, model *m);

/* Chooses the part of each frame that the model sees, as torchvision's recipes do. */
cl_int model_choose_crop(const model *m, const settings *o, const frame_input *input,
                         mcl_frame_crop *crop);

#endif

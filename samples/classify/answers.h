/* Turns a frame's scores into its best classes, and reports them. */
#ifndef ANSWERS_H
#define ANSWERS_H

#include "model.h"

typedef struct answer {
    size_t index;
    double probability;
} answer;

typedef struct answers {
    report *out;
    const model *model;
    answer *ranking; /* of every class, with the best first */
    size_t top, top_of_frame;
    bool knows_truth; /* the built-in network is looking at the sample's own shapes */
    bool are_logits;
} answers;

/* Reports the model. The sample's runtime owns what this allocates. */
cl_int answers_open(sample *s, const settings *o, const model *m, const frame_input *input,
                    answers *a);

/* Returns false if the scores are not finite, and so rank nothing. */
bool answers_rank(answers *a, const void *scores);

/* Reports the frame that was just ranked, at once. Fails if it has a drawn shape's label wrong. */
cl_int answers_report_frame(answers *a, uint64_t number);

/* Reports the best classes of the last frame, and what was verified. */
void answers_report_last(answers *a);

#endif

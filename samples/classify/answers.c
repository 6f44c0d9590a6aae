#include "answers.h"

#include "shapes.h"

#include <malicl/half.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    DEFAULT_TOP = 5
};

cl_int answers_open(sample *s, const settings *o, const model *m, const frame_input *input,
                    answers *a) {
    const size_t top = mcl_size_min(o->top ? o->top : DEFAULT_TOP, m->class_count);
    *a = (answers){.out = s->out,
                   .model = m,
                   .ranking = mcl_scope_alloc(s->rt->scope, m->class_count, sizeof *a->ranking),
                   .top = top,
                   .top_of_frame = o->top ? top : 1,
                   .knows_truth = !o->model && !s->operand};
    if (!a->ranking)
        return CL_OUT_OF_HOST_MEMORY;
    if (input->is_picture && !s->out->json)
        a->top_of_frame = 0; /* people need no list of frames beside `top` */
    report_text(s->out, "model", "%s", o->model ? o->model : "built in, for five shapes");
    report_text(s->out, "type", "%s", m->info->precision == MCL_NET_F32 ? "f32" : "f16");
    return CL_SUCCESS;
}

/* A second softmax would flatten probabilities. The model's last operator mostly tells whether it
 * gives those. If it does not, as where a softmax is spelled out, the scores do. */
static bool are_logits(const model *m, const answer *scores) {
    const char *last = m->info->outputs->last_operator;
    if (strcmp(last, "Softmax") == 0 || strcmp(last, "Sigmoid") == 0)
        return false;
    if (strcmp(last, "Gemm") == 0 || strcmp(last, "Conv") == 0 || m->score_count == 1)
        return true;
    double sum = 0, least = 0;
    for (size_t i = 0; i < m->score_count; i++) {
        sum += scores[i].probability;
        least = fmin(least, scores[i].probability);
    }
    return least < 0 || fabs(sum - 1) > (m->info->precision == MCL_NET_F32 ? 1e-4 : 2e-3);
}

static int best_first(const void *a, const void *b) {
    const answer *x = a, *y = b;
    if (x->probability != y->probability)
        return x->probability > y->probability ? -1 : 1;
    return x->index < y->index ? -1 : 1;
}

bool answers_rank(answers *a, const void *scores) {
    const model *m = a->model;
    answer *all = a->ranking;
    for (size_t i = 0; i < m->score_count; i++) {
        all[i] =
            (answer){i, m->score_type == MCL_F16 ? mcl_half_to_float(((const cl_half *)scores)[i])
                                                 : ((const float *)scores)[i]};
        if (isnan(all[i].probability))
            return false;
    }
    a->are_logits = are_logits(m, all);
    if (m->score_count == 1) {
        all[1] = (answer){1, all[0].probability};
        all[0].probability = a->are_logits ? 0 : 1 - all[1].probability;
    }
    qsort(all, m->class_count, sizeof *all, best_first);
    const double best = all[0].probability;
    if (!isfinite(best))
        return false;
    double sum = 0;
    for (size_t i = 0; a->are_logits && i < m->class_count; i++)
        sum += all[i].probability = exp(all[i].probability - best);
    for (size_t i = 0; a->are_logits && i < m->class_count; i++)
        all[i].probability /= sum;
    return true;
}

static void report_answer(const answers *a, const answer *one) {
    report_count(a->out, "index", one->index);
    if (a->out->json)
        report_number(a->out, "probability", one->probability);
    else
        report_number(a->out, "probability", round(one->probability * 1e4) / 1e4);
    if (a->model->labels.names)
        report_text(a->out, "label", "%s", a->model->labels.names[one->index]);
    else
        report_text(a->out, "label", "class %zu", one->index);
}

cl_int answers_report_frame(answers *a, uint64_t number) {
    if (number == 0 && a->top_of_frame)
        report_list_begin(a->out, "results");
    for (size_t i = 0; i < a->top_of_frame; i++) {
        report_row(a->out);
        report_count(a->out, "frame", number);
        if (a->knows_truth)
            report_text(a->out, "drawn", "%s", shape_names[shape_in_frame(number)]);
        report_answer(a, &a->ranking[i]);
    }
    MCL_TRY(report_flush(a->out));
    if (a->knows_truth && a->ranking[0].index != shape_in_frame(number))
        return MCL_FAIL(MCL_ERROR_WRONG_RESULT,
                        "frame %llu has a %s, which the network took for a %s",
                        (unsigned long long)number, shape_names[shape_in_frame(number)],
                        shape_names[a->ranking[0].index]);
    return CL_SUCCESS;
}

void answers_report_last(answers *a) {
    report_list_end(a->out);
    if (a->out->json || !a->top_of_frame) {
        report_list_begin(a->out, "top");
        for (size_t i = 0; i < a->top; i++) {
            report_row(a->out);
            report_answer(a, &a->ranking[i]);
        }
        report_list_end(a->out);
    }
    report_text(a->out, "scores", "%s", a->are_logits ? "logits" : "probabilities");
    report_text(a->out, "checked", "%s",
                a->knows_truth ? "the first frame's input tensor, and every label"
                               : "the first frame's input tensor, but no label");
}

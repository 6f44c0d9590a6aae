/* The rules. Each watches the records go by and files findings, one for each subject: a kernel, a
 * call, a kind of object. At the end it judges which of them are worth the reader's time. */
#ifndef REPORT_ADVICE_H
#define REPORT_ADVICE_H

#include "summary.h"

#include <malicl/error.h>

typedef struct advisor advisor;
typedef struct rule rule;

typedef struct finding {
    const rule *rule;
    const char *subject, *detail; /* together with the rule, they tell findings apart */
    uint64_t count, bytes;
    uint64_t cost_ns; /* 0 if it was not measured */
    uint64_t seen[3]; /* for the evidence, as the rule sees fit */
    char evidence[320];
} finding;

struct rule {
    const char *id;
    cl_int (*watch)(advisor *adv, const rule *self, const mcl_trace_record *record); /* optional */
    cl_int (*conclude)(advisor *adv, const rule *self); /* optional: files findings at the end */
    bool (*judge)(const advisor *adv, finding *found);  /* writes the evidence if it stands */
    const char *cost;                                   /* what `cost_ns` is the time of */
    const char *fix;
    size_t state_size; /* of the values in its table */
};

/* Each ends with {0}. */
extern const rule general_rules[], loop_rules[], mali_rules[];

enum {
    MAX_RULES = 24
};

struct advisor {
    const summary *sum;
    const mcl_trace_info *info;
    size_t rule_count;
    const rule *rules[MAX_RULES];
    mcl_dict tables[MAX_RULES];
    mcl_dict *table; /* of the rule that is being called */
    mcl_dict findings;
};

void advisor_start(advisor *adv, const summary *sum, const mcl_trace_info *info);
cl_int advisor_watch(advisor *adv, const mcl_trace_record *record);

/* Leaves only the findings that stand. The summary must be finished. */
cl_int advisor_conclude(advisor *adv);

void advisor_free(advisor *adv);

/* For rules: counts one more case. Texts are compared by address. `found` may be NULL. */
cl_int advisor_file(advisor *adv, const finding *one, finding **found);

/* For rules: adds to the evidence, and returns true. */
bool finding_say(finding *found, const char *format, ...) MCL_PRINTF(2, 3);

/* 0 if the driver chose it. */
uint64_t group_size(const mcl_trace_dispatch *dispatch);

#endif

#include "advice.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void advisor_start(advisor *adv, const summary *sum, const mcl_trace_info *info) {
    const rule *const lists[] = {general_rules, loop_rules, mali_rules};
    *adv = (advisor){sum, info, .findings.value_size = sizeof(finding)};
    for (size_t i = 0; i < MCL_COUNT(lists); i++)
        for (const rule *row = lists[i]; row->id && adv->rule_count < MAX_RULES; row++) {
            adv->tables[adv->rule_count].value_size = row->state_size;
            adv->rules[adv->rule_count++] = row;
        }
}

cl_int advisor_watch(advisor *adv, const mcl_trace_record *record) {
    for (size_t i = 0; i < adv->rule_count; i++) {
        adv->table = &adv->tables[i];
        if (adv->rules[i]->watch)
            MCL_TRY(adv->rules[i]->watch(adv, adv->rules[i], record));
    }
    return CL_SUCCESS;
}

cl_int advisor_conclude(advisor *adv) {
    for (size_t i = 0; i < adv->rule_count; i++) {
        adv->table = &adv->tables[i];
        if (adv->rules[i]->conclude)
            MCL_TRY(adv->rules[i]->conclude(adv, adv->rules[i]));
    }
    for (finding *found = mcl_dict_next(&adv->findings, NULL), *next; found; found = next) {
        next = mcl_dict_next(&adv->findings, found);
        if (!found->rule->judge(adv, found))
            mcl_dict_remove(&adv->findings, found);
    }
    return CL_SUCCESS;
}

void advisor_free(advisor *adv) {
    for (size_t i = 0; i < adv->rule_count; i++)
        mcl_dict_clear(&adv->tables[i]);
    mcl_dict_clear(&adv->findings);
}

cl_int advisor_file(advisor *adv, const finding *one, finding **found) {
    const void *key[] = {one->rule, one->subject, one->detail};
    finding *all = mcl_dict_get(&adv->findings, key, sizeof key);
    if (!all)
        return FAIL_NO_MEMORY();
    if (all->count == 0) {
        *all = *one; /* so `seen` is of the first case */
    } else {
        all->bytes += one->bytes;
        all->cost_ns += one->cost_ns;
    }
    all->count++;
    if (found)
        *found = all;
    return CL_SUCCESS;
}

bool finding_say(finding *found, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const size_t used = strlen(found->evidence);
    vsnprintf(found->evidence + used, sizeof found->evidence - used, format, arguments);
    va_end(arguments);
    return true;
}

uint64_t group_size(const mcl_trace_dispatch *dispatch) {
    uint64_t size = dispatch->dimensions ? 1 : 0;
    for (cl_uint i = 0; i < dispatch->dimensions; i++)
        size *= dispatch->local[i];
    return size;
}

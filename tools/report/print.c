/* What a report says, and in what order. */
#include "print.h"

#include "sheet.h"

#include <layer_run.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* clang-format off */
#define TEXT(key, label, value) {key, label, CELL_TEXT, .text = (value)}
#define COUNT(key, label, value) {key, label, CELL_COUNT, .count = (value)}
#define NUMBER(key, label, value) {key, label, CELL_NUMBER, .number = (value)}
#define MS(key, label, ns) NUMBER(key, label, (double)(ns) / 1e6)
/* clang-format on */

typedef struct printer {
    sheet out;
    const summary *sum;
    mcl_scope *scope;
    size_t top;
} printer;

/* The table's values in order, ending with NULL. */
static cl_int sort(printer *p, const mcl_dict *dict, int (*compare)(const void *, const void *),
                   const void ***sorted) {
    const void **values = mcl_scope_alloc(p->scope, dict->count + 1, sizeof *values);
    if (!values)
        return CL_OUT_OF_HOST_MEMORY;
    for (size_t i = 0; i < dict->count; i++)
        values[i] = mcl_dict_next(dict, i ? values[i - 1] : NULL);
    qsort((void *)values, dict->count, sizeof *values, compare);
    *sorted = values;
    return CL_SUCCESS;
}

static int larger_first(uint64_t a, uint64_t b, int on_a_tie) {
    return a == b ? on_a_tie : a > b ? -1 : 1;
}

static int by_time(const void *a, const void *b) {
    const tally *x = *(const tally *const *)a, *y = *(const tally *const *)b;
    return larger_first(x->total_ns, y->total_ns, strcmp(x->name, y->name));
}

static int by_busy_time(const void *a, const void *b) {
    const device_use *x = *(const device_use *const *)a, *y = *(const device_use *const *)b;
    return larger_first(x->busy_ns, y->busy_ns, strcmp(x->name, y->name));
}

static int by_cost(const void *a, const void *b) {
    const finding *x = *(const finding *const *)a, *y = *(const finding *const *)b;
    const int by_rule = strcmp(x->rule->id, y->rule->id);
    return larger_first(x->cost_ns, y->cost_ns, by_rule ? by_rule : strcmp(x->subject, y->subject));
}

static double ratio(uint64_t part, uint64_t whole) {
    return whole ? (double)part / (double)whole : (double)NAN;
}

/* The total time of some commands, or NAN if there were commands and none of them was timed. */
static double measured(uint64_t total_ns, const mcl_dict *tallies) {
    return total_ns || tallies->count == 0 ? (double)total_ns : (double)NAN;
}

static void print_totals(printer *p, const mcl_trace_info *info) {
    const summary *sum = p->sum;
    const object_table *memory = &sum->objects;
    const bool untimed = sum->kernel_ns + sum->transfer_ns == 0;
    const cell facts[] = {
        TEXT("program", "Program", info->program),
        TEXT("format", NULL, info->format == MCL_TRACE_ATP ? "atp" : "json"),
        {"complete", info->complete ? NULL : "Complete", CELL_BOOL, .count = info->complete},
        COUNT("signal", info->signal ? "Ended by signal" : NULL, (uint64_t)info->signal),
        COUNT("call_count", "Calls", sum->call_count),
        MS("elapsed_ms", "First to last, ms", sum->last_ns - sum->first_ns),
        MS("build_ms", "  host: building", sum->build_ns),
        MS("wait_ms", "  host: waiting", sum->wait_ns),
        MS("other_call_ms", "  host: other calls", sum->other_call_ns),
        MS("kernel_ms", "  device: kernels", measured(sum->kernel_ns, &sum->kernels)),
        MS("transfer_ms", "  device: transfers", measured(sum->transfer_ns, &sum->transfers)),
        TEXT("clock", "Clock", untimed ? "host" : "device"),
        sum->has_hsa
            ? (cell)NUMBER("peak_memory_bytes", NULL, NAN) /* frees are not matched up */
            : (cell)COUNT("peak_memory_bytes", "Peak device memory, B", memory->peak_bytes),
        COUNT("peak_imported_bytes", memory->peak_imported ? "Peak imported memory, B" : NULL,
              memory->peak_imported),
        {0},
    };
    sheet_facts(&p->out, facts);
}

static cl_int print_devices(printer *p) {
    const void **uses;
    size_t width = 0;
    MCL_TRY(sort(p, &p->sum->devices, by_busy_time, &uses));
    for (size_t i = 0; uses[i]; i++)
        width = mcl_size_max(width, strlen(((const device_use *)uses[i])->name));
    sheet_begin_table(&p->out, "devices", width);
    for (const device_use *use; (use = *uses++);) {
        const uint64_t elapsed_ns = p->sum->last_ns - p->sum->first_ns;
        const double known = use->interval_count ? 1 : (double)NAN;
        const cell cells[] = {
            TEXT("name", "Device", use->name),
            COUNT("commands", "commands", use->commands),
            MS("busy_ms", "busy ms", known * (double)use->busy_ns),
            NUMBER("busy_percent", "% of all", known * 100 * ratio(use->busy_ns, elapsed_ns)),
            MS("span_ms", "span ms", known * (double)use->span_ns),
            NUMBER("busy_percent_of_span", "% of span", 100 * ratio(use->busy_ns, use->span_ns)),
            {0},
        };
        sheet_row(&p->out, cells);
    }
    sheet_end_table(&p->out);
    return CL_SUCCESS;
}

/* `title` heads the first column. */
static void print_tally(printer *p, const char *title, const tally *row, bool is_call) {
    const double ms = row->timed ? 1e-6 : (double)NAN;
    cell cells[12] = {
        TEXT("name", title, *row->name || p->out.json ? row->name : "(unnamed)"),
        COUNT("count", "count", row->count),
        NUMBER("total_ms", "total ms", ms * (double)row->total_ns),
        NUMBER("mean_ms", "mean ms", ms * ratio(row->total_ns, row->timed)),
        NUMBER("slowest_ms", "slowest ms", ms * (double)row->slowest_ns),
        NUMBER("slowest_at_ms", "at ms", ms * (double)(row->slowest_at_ns - p->sum->first_ns)),
    };
    cell *more = cells + 6;
    if (is_call)
        *more++ = (cell)COUNT("failed", "failed", row->failed);
    if (row->kernel) {
        *more++ =
            (cell)NUMBER("percent", "% of all", 100 * ratio(row->total_ns, p->sum->kernel_ns));
        *more++ = (cell)TEXT("kernel", "kernel", row->kernel);
    }
    if (row->source) {
        *more++ = (cell)COUNT("bytes", "bytes", row->bytes);
        *more++ = (cell)NUMBER("gb_per_s", "GB/s", ratio(row->timed_bytes, row->total_ns));
        *more++ = (cell)TEXT("source", "from", row->source);
        *more = (cell)TEXT("destination", "to", row->destination);
    }
    sheet_row(&p->out, cells);
}

static cl_int print_tallies(printer *p, const char *key, const char *title, const mcl_dict *dict) {
    const void **rows;
    const size_t shown = p->top ? mcl_size_min(p->top, dict->count) : dict->count;
    size_t width = 0;
    MCL_TRY(sort(p, dict, by_time, &rows));
    for (size_t i = 0; i < shown; i++)
        width = mcl_size_max(width, strlen(((const tally *)rows[i])->name));
    sheet_begin_table(&p->out, key, width);
    for (size_t i = 0; i < shown; i++)
        print_tally(p, title, rows[i], dict == &p->sum->calls);
    sheet_end_table(&p->out);
    if (shown < dict->count && !p->out.json)
        printf("(%zu more: see --top)\n", dict->count - shown);
    return CL_SUCCESS;
}

static void print_finding(sheet *out, const finding *found) {
    const double cost_ms = found->cost_ns ? (double)found->cost_ns / 1e6 : (double)NAN;
    if (out->json) {
        const cell cells[] = {
            TEXT("rule", NULL, found->rule->id),
            TEXT("subject", NULL, found->subject),
            COUNT("count", NULL, found->count),
            TEXT("evidence", NULL, found->evidence),
            NUMBER("cost_ms", NULL, cost_ms),
            TEXT("fix", NULL, found->rule->fix),
            {0},
        };
        sheet_row(out, cells);
        return;
    }
    printf("\n%s: ", found->rule->id);
    sheet_put_text(found->subject);
    fputs("\n  Seen: ", stdout);
    sheet_put_text(found->evidence);
    if (found->cost_ns)
        printf("\n  Cost: %.3f ms %s", cost_ms, found->rule->cost);
    printf("\n  Fix:  %s\n", found->rule->fix);
}

static cl_int print_advice(printer *p, const mcl_dict *findings) {
    const void **sorted;
    MCL_TRY(sort(p, findings, by_cost, &sorted));
    sheet_begin_table(&p->out, "advice", 0);
    if (!p->out.json)
        puts(*sorted ? "\nAdvice" : "\nNo advice.");
    for (; *sorted; sorted++)
        print_finding(&p->out, *sorted);
    sheet_end_table(&p->out);
    return CL_SUCCESS;
}

static void print_note(sheet *out, bool applies, const char *text) {
    if (applies && out->json)
        json_string(&out->writer, NULL, text);
    else if (applies)
        printf("\nNote: %s\n", text);
}

/* What the report cannot know, and why. */
static void print_notes(sheet *out, const summary *sum, const mcl_trace_info *info) {
    sheet_begin_table(out, "notes", 0);
    print_note(out, sum->call_count + sum->launches == 0, layer_explain_silence(info->program));
    print_note(
        out, sum->unprofiled,
        "The driver refused profiling, so its commands have no device times. The report "
        "cannot know how long those kernels and transfers ran, how busy the device was, or "
        "whether a kernel came near a job time-out. Their time shows as the host's waiting.");
    print_note(out, sum->maps_copy,
               "This is Mesa's driver, on which a map copies too. So there is no advice to "
               "replace reads and writes with maps.");
    print_note(out, info->lost_processes,
               "A process of the command was killed, replaced itself with exec, or was still "
               "running at the end.");
    print_note(out, !info->complete,
               "The trace is not complete, so the report cannot know what was leaked.");
    print_note(out, info->trace_count > 1,
               "Several traces were joined into this file. The report adds them up.");
    sheet_end_table(out);
}

static cl_int print_all(printer *p, const advisor *adv) {
    print_totals(p, adv->info);
    MCL_TRY(print_devices(p));
    MCL_TRY(print_tallies(p, "calls", "Call", &p->sum->calls));
    MCL_TRY(print_tallies(p, "kernels", "Kernel", &p->sum->kernels));
    MCL_TRY(print_tallies(p, "labels", "Layer or label", &p->sum->labels));
    MCL_TRY(print_tallies(p, "transfers", "Transfer", &p->sum->transfers));
    print_notes(&p->out, p->sum, adv->info);
    MCL_TRY(print_advice(p, &adv->findings));
    sheet_end(&p->out);
    if (fflush(stdout) != 0 || ferror(stdout))
        return MCL_FAIL(MCL_ERROR_IO, "cannot write to standard output");
    return CL_SUCCESS;
}

cl_int print_report(const advisor *adv, bool json, size_t top) {
    printer p = {.sum = adv->sum, .top = top};
    MCL_TRY(mcl_scope_create(NULL, &p.scope));
    p.out = sheet_begin(json);
    const cl_int status = print_all(&p, adv);
    mcl_scope_destroy(p.scope);
    return status;
}

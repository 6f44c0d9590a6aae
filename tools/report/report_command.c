/* malicl report: reads a trace once, adding it up and showing it to the rules. */
#include "print.h"

#include <command.h>

static const char usage[] = "Usage: malicl report [--json] [--top N] TRACE.json|TRACE.atp\n"
                            "Shows where a traced program's time went, and what to do about it.\n";

static cl_int read_all(mcl_trace *trace, summary *sum, advisor *adv) {
    for (;;) {
        const mcl_trace_record *record;
        MCL_TRY(mcl_trace_next(trace, &record));
        if (!record)
            break;
        MCL_TRY(summary_add(sum, record));
        MCL_TRY(advisor_watch(adv, record));
    }
    summary_finish(sum);
    return advisor_conclude(adv);
}

static cl_int report(const char *path, bool json, size_t top) {
    mcl_trace *trace;
    if (!path)
        return MCL_FAIL(SAMPLE_BAD_USAGE, "name one trace");
    MCL_TRY(mcl_trace_open(NULL, path, &trace));
    summary sum = summary_start();
    advisor adv;
    advisor_start(&adv, &sum, mcl_trace_get_info(trace));
    cl_int status = read_all(trace, &sum, &adv);
    if (status == CL_SUCCESS)
        status = print_report(&adv, json, top);
    advisor_free(&adv);
    summary_free(&sum);
    mcl_trace_close(trace);
    return status;
}

int report_command(int argc, char **argv) {
    const char *path = NULL;
    bool json = false;
    size_t top = SIZE_MAX;
    const option_row options[] = {
        {"--json", NULL, option_flag, &json, "print one JSON object"},
        {"--top", "N", option_size, &top,
         "rows in each table; 0 for all (default: 12, or all with --json)"},
        {0},
    };
    const command_syntax syntax = {usage, options, .operand = &path};
    cl_int status = command_parse(argc, argv, &syntax);
    if (status == CL_SUCCESS)
        status = report(path, json, top == SIZE_MAX && !json ? 12 : top);
    return command_exit_status("report", &syntax, status);
}

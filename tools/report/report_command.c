/* malicl report: reads a trace once, adding it up and showing it to the rules. */
#include "command.h"
#include "print.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>

static const char usage[] =
    "Usage: malicl report [--json] [--top N] TRACE.json|TRACE.atp\n"
    "Shows where a traced program's time went, and what to do about it.\n\n"
    "  --json       print one JSON object\n"
    "  --top N      rows in each table; 0 for all (default: 12, or all with --json)\n"
    "  -h, --help   show this help\n";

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

static int bad_usage(const char *why) {
    fprintf(stderr, "%s%s", why, usage);
    return EXIT_BAD_USAGE;
}

int report_command(int argc, char **argv) {
    static const struct option options[] = {{"json", no_argument, NULL, 'j'},
                                            {"top", required_argument, NULL, 't'},
                                            {"help", no_argument, NULL, 'h'},
                                            {0}};
    bool json = false;
    long top = -1;
    for (int option; (option = getopt_long(argc, argv, "h", options, NULL)) != -1;) {
        char *end;
        switch (option) {
        case 'j':
            json = true;
            break;
        case 't':
            top = strtol(optarg, &end, 10);
            if (end == optarg || *end || top < 0)
                return bad_usage("malicl report: --top takes a whole number from 0\n");
            break;
        case 'h':
            fputs(usage, stdout);
            return EXIT_SUCCESS;
        default:
            return bad_usage("");
        }
    }
    if (optind + 1 != argc)
        return bad_usage("malicl report: name one trace\n");
    if (report(argv[optind], json, top >= 0 ? (size_t)top : json ? 0 : 12) == CL_SUCCESS)
        return EXIT_SUCCESS;
    fprintf(stderr, "malicl report: %s\n", mcl_error_message());
    return EXIT_FAILURE;
}

/* A program's results: aligned lines for people, or with --json one object and nothing else.
 * A key such as "kernel_ms" is both the JSON key and, without its underscores, the label. */
#ifndef SUPPORT_REPORT_H
#define SUPPORT_REPORT_H

#include "json_writer.h"

#include <malicl/error.h>

typedef struct report {
    bool json;
    FILE *stream; /* NULL means standard output */

    json_writer writer;
    bool in_group, in_list, in_row;
    int progress; /* the percentage that the bar shows, plus 1; 0 if there is no bar */
} report;

void report_text(report *out, const char *key, const char *format, ...) MCL_PRINTF(3, 4);
void report_number(report *out, const char *key, double value);
void report_count(report *out, const char *key, unsigned long long value);
void report_bool(report *out, const char *key, bool value);

/* A list of rows, each with keys of its own: a line a row, or an array of objects. */
void report_list_begin(report *out, const char *key);
void report_row(report *out);
void report_list_end(report *out);

/* Entries that belong together: indented lines, or an object inside the report's. */
void report_group_begin(report *out, const char *key);
void report_group_end(report *out);

/* The writer of a JSON report, for values of any other shape. */
json_writer *report_json(report *out);

/* Draws a bar on standard error if that is a terminal. It is an mcl_progress_fn, whose `user` is
 * the report. The bar goes away at 1, or with the next result. */
cl_int report_progress(double fraction, void *user);

/* Ends any row, and sends all that there is so far, for a reader who waits on a pipe. */
cl_int report_flush(report *out);

/* Closes the object. Fails if the stream could not be written. */
cl_int report_end(report *out);

#endif

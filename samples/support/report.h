/* A sample's results: aligned lines for people, or with --json one object and nothing else.
 * A key such as "kernel_ms" is both the JSON key and, without its underscores, the label. */
#ifndef SAMPLE_REPORT_H
#define SAMPLE_REPORT_H

#include <malicl/malicl.h>

typedef struct report {
    bool json;
    int depth;       /* 0 in the object, 1 in a list, 2 in a row of it */
    bool started[3]; /* whether each level has an entry yet */
    int progress;    /* the percentage that the bar shows, plus 1; 0 if there is no bar */
} report;

void report_text(report *out, const char *key, const char *format, ...) MCL_PRINTF(3, 4);
void report_number(report *out, const char *key, double value);
void report_count(report *out, const char *key, unsigned long long value);
void report_bool(report *out, const char *key, bool value);

/* A list of rows, each with keys of its own: a line a row, or an array of objects. */
void report_list_begin(report *out, const char *key);
void report_row(report *out);
void report_list_end(report *out);

/* Draws a bar on standard error if that is a terminal. It is an mcl_progress_fn, whose `user` is
 * the report. The bar goes away at 1, or with the next result. */
cl_int report_progress(double fraction, void *user);

/* Closes the object. Fails if standard output could not be written. */
cl_int report_end(report *out);

#endif

#define _GNU_SOURCE
#include "report.h"

#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    LABEL_WIDTH = 20,
    BAR_WIDTH = 40
};

static FILE *stream_of(const report *out) {
    return out->stream ? out->stream : stdout;
}

static void clear_progress(report *out) {
    if (out->progress)
        fputs("\r\033[K", stderr);
    out->progress = 0;
}

json_writer *report_json(report *out) {
    clear_progress(out);
    if (out->writer.depth == 0) {
        out->writer.stream = stream_of(out);
        json_begin_object(&out->writer, NULL);
    }
    return &out->writer;
}

/* Prints an entry for people. `column` is the width of `text` in a row. */
static void print_entry(report *out, const char *key, const char *text, int column) {
    FILE *stream = stream_of(out);
    clear_progress(out);
    if (out->in_row || out->in_group)
        fputs("  ", stream);
    for (const char *c = key; *c; c++)
        fputc(*c == '_' ? ' ' : *c, stream);
    const int padding = LABEL_WIDTH - (int)strlen(key) - (out->in_group ? 2 : 0);
    if (out->in_row)
        fprintf(stream, ": %*s", column, text);
    else
        fprintf(stream, ":%*s%s\n", !*text ? 0 : padding > 1 ? padding : 1, "", text);
}

void report_text(report *out, const char *key, const char *format, ...) {
    char *text;
    va_list args;
    va_start(args, format);
    if (vasprintf(&text, format, args) < 0)
        text = NULL;
    va_end(args);
    if (out->json)
        json_string(report_json(out), key, text ? text : "");
    else
        print_entry(out, key, text ? text : "", -14);
    free(text);
}

void report_number(report *out, const char *key, double value) {
    char text[32];
    snprintf(text, sizeof text, "%.*g", fabs(value) < 1e4 ? 4 : 6, value);
    if (out->json)
        json_number(report_json(out), key, value);
    else
        print_entry(out, key, text, 8);
}

void report_count(report *out, const char *key, unsigned long long value) {
    char text[32];
    snprintf(text, sizeof text, "%llu", value);
    if (out->json)
        json_count(report_json(out), key, value);
    else
        print_entry(out, key, text, 8);
}

void report_bool(report *out, const char *key, bool value) {
    if (out->json)
        json_bool(report_json(out), key, value);
    else
        print_entry(out, key, value ? "yes" : "no", -3);
}

void report_list_begin(report *out, const char *key) {
    if (out->json)
        json_begin_array(report_json(out), key);
    else
        print_entry(out, key, "", 0);
    out->in_list = true;
}

static void end_row(report *out) {
    if (out->in_row && out->json)
        json_end(&out->writer);
    else if (out->in_row)
        fputc('\n', stream_of(out));
    out->in_row = false;
}

void report_row(report *out) {
    end_row(out);
    if (out->json)
        json_begin_object(report_json(out), NULL);
    out->in_row = true;
}

void report_list_end(report *out) {
    end_row(out);
    if (out->in_list && out->json)
        json_end(&out->writer);
    out->in_list = false;
}

void report_group_begin(report *out, const char *key) {
    if (out->json)
        json_begin_object(report_json(out), key);
    else
        print_entry(out, key, "", 0);
    out->in_group = true;
}

void report_group_end(report *out) {
    report_list_end(out);
    if (out->in_group && out->json)
        json_end(&out->writer);
    out->in_group = false;
}

cl_int report_progress(double fraction, void *user) {
    report *out = user;
    const int percent = (int)(fraction * 100);
    if (percent >= 100) {
        clear_progress(out);
    } else if (percent + 1 != out->progress && isatty(STDERR_FILENO)) {
        char bar[BAR_WIDTH + 1] = {0};
        memset(bar, '#', (size_t)(percent * BAR_WIDTH / 100));
        fprintf(stderr, "\r[%-*s] %3d%%", BAR_WIDTH, bar, percent);
        out->progress = percent + 1;
    }
    return CL_SUCCESS;
}

cl_int report_flush(report *out) {
    end_row(out);
    if (fflush(stream_of(out)) != 0 || ferror(stream_of(out)))
        return MCL_FAIL(MCL_ERROR_IO, "cannot write the results: %s", strerror(errno));
    return CL_SUCCESS;
}

cl_int report_end(report *out) {
    clear_progress(out);
    report_group_end(out);
    if (out->json)
        json_finish(report_json(out));
    return report_flush(out);
}

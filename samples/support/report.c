#define _GNU_SOURCE
#include "report.h"

#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    IN_OBJECT,
    IN_LIST,
    IN_ROW
};
enum {
    LABEL_WIDTH = 20,
    BAR_WIDTH = 40
};

static void print_json_string(const char *text) {
    putchar('"');
    for (; *text; text++) {
        if (*text == '"' || *text == '\\')
            printf("\\%c", *text);
        else if ((unsigned char)*text < ' ')
            printf("\\u%04x", (unsigned)*text);
        else
            putchar(*text);
    }
    putchar('"');
}

static void clear_progress(report *out) {
    if (out->progress)
        fputs("\r\033[K", stderr);
    out->progress = 0;
}

static void begin_entry(report *out, const char *key) {
    const bool first = !out->started[out->depth];
    out->started[out->depth] = true;
    clear_progress(out);
    if (out->json) {
        fputs(first ? "{" : ", ", stdout);
        print_json_string(key);
        fputs(": ", stdout);
        return;
    }
    if (out->depth == IN_ROW)
        fputs("  ", stdout);
    for (const char *c = key; *c; c++)
        putchar(*c == '_' ? ' ' : *c);
    const int padding = out->depth == IN_ROW ? 0 : LABEL_WIDTH - (int)strlen(key);
    printf(":%*s", padding > 1 ? padding : 1, "");
}

/* `text` is printed as it is, and `column` is its width in a row. */
static void print_entry(report *out, const char *key, const char *text, int column) {
    begin_entry(out, key);
    printf("%*s", !out->json && out->depth == IN_ROW ? column : 0, text);
    if (!out->json && out->depth == IN_OBJECT)
        putchar('\n');
}

void report_text(report *out, const char *key, const char *format, ...) {
    char *text;
    va_list args;
    va_start(args, format);
    if (vasprintf(&text, format, args) < 0)
        text = NULL;
    va_end(args);
    if (out->json) {
        begin_entry(out, key);
        print_json_string(text ? text : "");
    } else {
        print_entry(out, key, text ? text : "", -14);
    }
    free(text);
}

void report_number(report *out, const char *key, double value) {
    char text[32];
    if (out->json && !isfinite(value))
        snprintf(text, sizeof text, "null");
    else
        snprintf(text, sizeof text, "%.*g", out->json ? 9 : fabs(value) < 1e4 ? 4 : 6, value);
    print_entry(out, key, text, 8);
}

void report_count(report *out, const char *key, unsigned long long value) {
    char text[32];
    snprintf(text, sizeof text, "%llu", value);
    print_entry(out, key, text, 8);
}

void report_bool(report *out, const char *key, bool value) {
    static const char *const words[2][2] = {{"no", "yes"}, {"false", "true"}};
    print_entry(out, key, words[out->json][value], -3);
}

void report_list_begin(report *out, const char *key) {
    print_entry(out, key, out->json ? "[" : "", 0);
    out->depth = IN_LIST;
    out->started[IN_LIST] = false;
}

static void end_row(report *out) {
    if (out->depth == IN_ROW)
        fputs(!out->json ? "\n" : out->started[IN_ROW] ? "}" : "{}", stdout);
}

void report_row(report *out) {
    end_row(out);
    if (out->json && out->started[IN_LIST])
        fputs(", ", stdout);
    out->depth = IN_ROW;
    out->started[IN_LIST] = true;
    out->started[IN_ROW] = false;
}

void report_list_end(report *out) {
    end_row(out);
    if (out->json && out->depth != IN_OBJECT)
        putchar(']');
    out->depth = IN_OBJECT;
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

cl_int report_end(report *out) {
    clear_progress(out);
    report_list_end(out);
    if (out->json)
        puts(out->started[IN_OBJECT] ? "}" : "{}");
    if (fflush(stdout) != 0 || ferror(stdout))
        return MCL_FAIL(MCL_ERROR_IO, "cannot write the results: %s", strerror(errno));
    return CL_SUCCESS;
}

#include "sheet.h"

#include "json_writer.h"

#include <malicl/trace.h>

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    LABEL_WIDTH = 24,
    COLUMN_WIDTH = 11,
    MAX_NAME_WIDTH = 48 /* a longer name is printed whole, and pushes its own row along */
};

void sheet_put_text(const char *text) {
    for (const unsigned char *at = (const unsigned char *)text; *at; at++)
        putchar(*at < ' ' || *at == 0x7f ? '?' : *at);
}

static void put_json_member(const cell *value, const char *before) {
    static char quoted[6 * MCL_TRACE_MAX_TEXT + 3];
    printf("%s\"%s\": ", before, value->key);
    if (value->type == CELL_TEXT)
        fwrite(quoted, 1, json_quote(quoted, sizeof quoted, value->text), stdout);
    else if (value->type == CELL_COUNT)
        printf("%" PRIu64, value->count);
    else if (value->type == CELL_BOOL)
        fputs(value->count ? "true" : "false", stdout);
    else if (isfinite(value->number))
        printf("%.6f", value->number);
    else
        fputs("null", stdout);
}

/* A negative width aligns to the left, as in printf. */
static void put_value(const cell *value, int width) {
    if (value->type == CELL_TEXT) {
        const int size = (int)strlen(value->text);
        printf("%*s", width > size ? width - size : 0, "");
        sheet_put_text(value->text);
        printf("%*s", -width > size ? -width - size : 0, "");
    } else if (value->type == CELL_COUNT) {
        printf("%*" PRIu64, width, value->count);
    } else if (value->type == CELL_BOOL) {
        printf("%*s", width, value->count ? "yes" : "no");
    } else if (isfinite(value->number)) {
        printf("%*.3f", width, value->number);
    } else {
        printf("%*s", width, "-");
    }
}

static const char *before_member(sheet *out) {
    return out->members++ ? ",\n  " : "{\n  ";
}

void sheet_facts(sheet *out, const cell *cells) {
    for (; cells->key; cells++)
        if (out->json) {
            put_json_member(cells, before_member(out));
        } else if (cells->label) {
            printf("%-*s", LABEL_WIDTH, cells->label);
            put_value(cells, cells->type == CELL_TEXT ? 0 : COLUMN_WIDTH);
            putchar('\n');
        }
}

void sheet_begin_table(sheet *out, const char *key, size_t name_width) {
    out->rows = 0;
    out->name_width = (int)mcl_size_max(LABEL_WIDTH, mcl_size_min(name_width, MAX_NAME_WIDTH));
    if (out->json)
        printf("%s\"%s\": [", before_member(out), key);
}

static void put_line(const sheet *out, const cell *cells, bool labels) {
    for (const cell *at = cells; at->key; at++)
        if (at->label) {
            fputs(at == cells ? "" : " ", stdout);
            put_value(labels ? &(cell){.type = CELL_TEXT, .text = at->label} : at,
                      at == cells ? -out->name_width : COLUMN_WIDTH - 1);
        }
    putchar('\n');
}

void sheet_row(sheet *out, const cell *cells) {
    const bool first = out->rows++ == 0;
    if (out->json) {
        fputs(first ? "\n    {" : ",\n    {", stdout);
        for (const cell *at = cells; at->key; at++)
            put_json_member(at, at == cells ? "" : ", ");
        putchar('}');
        return;
    }
    if (first) {
        putchar('\n');
        put_line(out, cells, true);
    }
    put_line(out, cells, false);
}

void sheet_end_table(const sheet *out) {
    if (out->json)
        fputs(out->rows ? "\n  ]" : "]", stdout);
}

void sheet_end(const sheet *out) {
    if (out->json)
        puts("\n}");
}

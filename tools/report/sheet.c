#include "sheet.h"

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

static void put_json_member(json_writer *writer, const cell *value) {
    if (value->type == CELL_TEXT)
        json_string(writer, value->key, value->text);
    else if (value->type == CELL_COUNT)
        json_count(writer, value->key, value->count);
    else if (value->type == CELL_BOOL)
        json_bool(writer, value->key, value->count);
    else
        json_number(writer, value->key, value->number);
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

sheet sheet_begin(bool json) {
    sheet out = {json, .writer = {stdout, .line_depth = 2, .digits = 13}};
    if (json)
        json_begin_object(&out.writer, NULL);
    return out;
}

void sheet_facts(sheet *out, const cell *cells) {
    for (; cells->key; cells++)
        if (out->json) {
            put_json_member(&out->writer, cells);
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
        json_begin_array(&out->writer, key);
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
        json_begin_object(&out->writer, NULL);
        for (; cells->key; cells++)
            put_json_member(&out->writer, cells);
        json_end(&out->writer);
        return;
    }
    if (first) {
        putchar('\n');
        put_line(out, cells, true);
    }
    put_line(out, cells, false);
}

void sheet_end_table(sheet *out) {
    if (out->json)
        json_end(&out->writer);
}

void sheet_end(sheet *out) {
    if (out->json)
        json_finish(&out->writer);
}

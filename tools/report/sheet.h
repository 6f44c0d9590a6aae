/* Prints one description of a report either way: as tables for people, or as a JSON object. */
#ifndef REPORT_SHEET_H
#define REPORT_SHEET_H

#include <json_writer.h>
#include <malicl/base.h>

typedef enum cell_type {
    CELL_END,
    CELL_TEXT,
    CELL_COUNT,
    CELL_NUMBER, /* NAN is a value that was not measured */
    CELL_BOOL
} cell_type;

/* A row is an array of cells that ends with {0}. A cell without a label is for JSON alone. */
typedef struct cell {
    const char *key, *label;
    cell_type type;
    const char *text;
    uint64_t count;
    double number;
} cell;

typedef struct sheet {
    bool json;
    json_writer writer;
    size_t rows;
    int name_width; /* of a table's first column */
} sheet;

sheet sheet_begin(bool json);

/* Members of the report itself: a line each. */
void sheet_facts(sheet *out, const cell *cells);

/* `name_width` is the longest text in the first column. An empty table is only seen in JSON. */
void sheet_begin_table(sheet *out, const char *key, size_t name_width);
void sheet_row(sheet *out, const cell *cells);
void sheet_end_table(sheet *out);

void sheet_end(sheet *out);

/* Prints text from a trace, with nothing in it that could steer a terminal. */
void sheet_put_text(const char *text);

#endif

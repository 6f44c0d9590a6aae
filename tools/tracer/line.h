/* One event as text. printf would cost more than all the rest of tracing a call. */
#ifndef TRACER_LINE_H
#define TRACER_LINE_H

#include "trace_file.h"

#include <stdint.h>
#include <string.h>

/* Set `size` to 0 to start one: clearing the text too would be a waste. */
typedef struct line {
    size_t size;
    char text[TRACE_LINE_SIZE];
} line;

static inline void line_bytes(line *out, const char *bytes, size_t size) {
    memcpy(out->text + out->size, bytes, size);
    out->size += size;
}

static inline void line_text(line *out, const char *text) {
    line_bytes(out, text, strlen(text));
}

void line_digits(line *out, uint64_t value);
void line_hex(line *out, uint64_t value);       /* as a string, which viewers do not round */
void line_microseconds(line *out, uint64_t ns); /* Chrome's unit, with three decimals */
void line_quote(line *out, const char *text);

/* A member after the first, for a literal `key`: LINE_PUT(out, digits, "size", size). */
#define LINE_PUT(out, how, key, value) (line_text(out, ",\"" key "\":"), line_##how(out, value))

static inline void line_handle(line *out, const void *handle) {
    line_hex(out, (uintptr_t)handle);
}

static inline void line_status(line *out, int32_t status) {
    if (status < 0)
        line_text(out, "-");
    line_digits(out, (uint64_t)(status < 0 ? -(int64_t)status : status));
}

#endif

#include "json_writer.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

/* The bytes in the UTF-8 character at `text`, or 0 if there is none. */
static size_t character_size(const unsigned char *text) {
    static const unsigned least[] = {0, 0, 0x80, 0x800, 0x10000};
    if (*text < 0x80)
        return 1;
    if (*text < 0xc0 || *text > 0xf4)
        return 0;
    const size_t size = *text < 0xe0 ? 2 : *text < 0xf0 ? 3 : 4;
    unsigned code = *text & 0x7fu >> size;
    for (size_t i = 1; i < size; i++) {
        if ((text[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (text[i] & 0x3fu);
    }
    return code < least[size] || code > 0x10ffff || (code >= 0xd800 && code < 0xe000) ? 0 : size;
}

/* Puts the character at `*text` into `piece` as JSON spells it, steps past it, and returns the
 * length of the piece. */
static size_t escape(const char **text, char piece[8]) {
    const unsigned char *at = (const unsigned char *)*text;
    const size_t size = character_size(at);
    *text += size ? size : 1;
    if (size == 0 || *at < ' ')
        return (size_t)snprintf(piece, 8, "\\u%04x", size ? *at : 0xfffd);
    if (*at == '"' || *at == '\\')
        return (size_t)snprintf(piece, 8, "\\%c", *at);
    memcpy(piece, at, size);
    return size;
}

size_t json_quote(char *out, size_t capacity, const char *text) {
    size_t length = 0;
    out[length++] = '"';
    while (*text) {
        char piece[8];
        const size_t size = escape(&text, piece);
        if (length + size + 2 > capacity)
            break;
        memcpy(out + length, piece, size);
        length += size;
    }
    out[length++] = '"';
    out[length] = '\0';
    return length;
}

static void put_string(FILE *stream, const char *text) {
    fputc('"', stream);
    for (char piece[8]; *text;)
        fwrite(piece, 1, escape(&text, piece), stream);
    fputc('"', stream);
}

static void begin_entry(json_writer *out, const char *key) {
    if (out->depth > 0 && out->depth <= out->line_depth)
        fprintf(out->stream, "%s\n%*s", out->empty ? "" : ",", 2 * out->depth, "");
    else if (out->depth > 0 && !out->empty)
        fputs(", ", out->stream);
    out->empty = false;
    if (key) {
        put_string(out->stream, key);
        fputs(": ", out->stream);
    }
}

static void begin_level(json_writer *out, const char *key, bool object) {
    json_raw(out, key, object ? "{" : "[");
    out->objects = out->objects << 1 | object;
    out->depth++;
    out->empty = true;
}

void json_begin_object(json_writer *out, const char *key) {
    begin_level(out, key, true);
}

void json_begin_array(json_writer *out, const char *key) {
    begin_level(out, key, false);
}

void json_end(json_writer *out) {
    if (--out->depth < out->line_depth && !out->empty)
        fprintf(out->stream, "\n%*s", 2 * out->depth, "");
    fputc(out->objects & 1 ? '}' : ']', out->stream);
    out->objects >>= 1;
    out->empty = false;
}

void json_finish(json_writer *out) {
    while (out->depth > 0)
        json_end(out);
    fputc('\n', out->stream);
}

void json_raw(json_writer *out, const char *key, const char *value) {
    begin_entry(out, key);
    fputs(value, out->stream);
}

void json_string(json_writer *out, const char *key, const char *text) {
    begin_entry(out, key);
    put_string(out->stream, text);
}

void json_number(json_writer *out, const char *key, double value) {
    begin_entry(out, key);
    if (isfinite(value))
        fprintf(out->stream, "%.*g", out->digits ? out->digits : 9, value);
    else
        fputs("null", out->stream);
}

void json_count(json_writer *out, const char *key, uint64_t value) {
    begin_entry(out, key);
    fprintf(out->stream, "%" PRIu64, value);
}

void json_bool(json_writer *out, const char *key, bool value) {
    json_raw(out, key, value ? "true" : "false");
}

/* Writes JSON to a stream, and places the commas and brackets. It needs only libc.
 *
 *     json_writer out = {.stream = stdout};
 *     json_begin_object(&out, NULL);
 *     json_string(&out, "device", name);
 *     json_begin_array(&out, "times");
 *     json_number(&out, NULL, 1.5);
 *     json_finish(&out);
 *
 * `key` is NULL for the outermost value and inside an array. Check the stream with ferror. */
#ifndef SUPPORT_JSON_WRITER_H
#define SUPPORT_JSON_WRITER_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

typedef struct json_writer {
    FILE *stream;
    int line_depth; /* down to this depth each entry gets its own line; 0 writes one line */
    int digits;     /* the significant digits of a number; 0 means 9 */

    int depth;        /* how many objects and arrays are open: at most 64 */
    uint64_t objects; /* bit 0 says that the innermost is an object, bit 1 the next, and so on */
    bool empty;       /* whether the innermost has no entry yet */
} json_writer;

void json_begin_object(json_writer *out, const char *key);
void json_begin_array(json_writer *out, const char *key);

/* Closes the innermost object or array. */
void json_end(json_writer *out);

/* Closes everything that is still open, and ends the line. */
void json_finish(json_writer *out);

/* A byte of `text` that is not UTF-8 becomes U+FFFD. */
void json_string(json_writer *out, const char *key, const char *text);

/* A NaN or an infinity becomes null. */
void json_number(json_writer *out, const char *key, double value);
void json_count(json_writer *out, const char *key, uint64_t value);
void json_bool(json_writer *out, const char *key, bool value);

/* Writes `value`, which is JSON already, as it is. */
void json_raw(json_writer *out, const char *key, const char *value);

/* Puts `text` into memory as a JSON string, with its quotes and a NUL, and returns the length.
 * The text is cut between characters to fit `capacity`, which is at least 3. */
size_t json_quote(char *out, size_t capacity, const char *text);

#endif

/* A JSON reader that pulls a value at a time from a stream. A library that builds a tree cannot
 * hold a trace of a million calls in a board's memory, nor read one that a crash has cut. */
#ifndef MALICL_TRACE_JSON_H
#define MALICL_TRACE_JSON_H

#include "reader.h"

#include <string.h>

typedef struct mcl_json {
    mcl_trace *trace;
    uint64_t line;
    bool cut; /* the failure was the end of the input */
    const unsigned char *at, *end;
    unsigned char buffer[(1 << 16) + 1]; /* with a NUL at `end`, which stops a scan */
    size_t size;
    char text[MCL_TRACE_MAX_TEXT + 8]; /* the last string or key, of `size` bytes and a NUL */
} mcl_json;

bool mcl_json_at_end(mcl_json *json);

/* Takes the next character if it is `expected`. */
bool mcl_json_accept(mcl_json *json, char expected);
cl_int mcl_json_expect(mcl_json *json, char expected);

/* Steps through an object or an array whose bracket has been taken. `*index` starts at 0, and is 0
 * again after the closing bracket. A member's key is left in `text`. */
cl_int mcl_json_member(mcl_json *json, size_t *index);
cl_int mcl_json_element(mcl_json *json, size_t *index);

/* Takes `text` if exactly that comes next, and is in the buffer already. */
static inline bool mcl_json_take(mcl_json *json, const char *text, size_t size) {
    const bool found = (size_t)(json->end - json->at) >= size && memcmp(json->at, text, size) == 0;
    json->at += found ? size : 0;
    return found;
}

cl_int mcl_json_string(mcl_json *json);
cl_int mcl_json_bool(mcl_json *json, bool *value);
cl_int mcl_json_status(mcl_json *json, cl_int *value);

/* A number from 0, times 10 to the power of `decimals`, which is 0 or 3. */
cl_int mcl_json_number(mcl_json *json, unsigned decimals, uint64_t *value);

cl_int mcl_json_skip(mcl_json *json);

/* Fails, having wanted `what`. */
cl_int mcl_json_unexpected(mcl_json *json, const char *what);

#endif

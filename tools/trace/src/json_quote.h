#ifndef MALICL_JSON_QUOTE_H
#define MALICL_JSON_QUOTE_H

#include <stddef.h>

/* Writes `text` as a JSON string, quotes included, and a NUL. It is cut between characters to fit
 * `capacity`, which is at least 3. A byte that is not UTF-8 becomes U+FFFD. Returns the length. */
size_t mcl_json_quote(char *out, size_t capacity, const char *text);

#endif

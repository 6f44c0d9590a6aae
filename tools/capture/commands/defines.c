#include "defines.h"

#include <string.h>

#define SPACES " \t\r\n"

/* Spaces between quotes, or after a backslash, do not end a word. */
static char *word_end(char *at) {
    for (char quote = 0; *at && (quote || !strchr(SPACES, *at)); at++)
        if (*at == '\\' && at[1])
            at++;
        else if (*at == quote)
            quote = 0;
        else if (!quote && (*at == '"' || *at == '\''))
            quote = *at;
    return at;
}

void defines_take(char *options, const char *name, char *value) {
    const size_t length = strlen(name);
    *value = '\0';
    for (char *word = options; *(word += strspn(word, SPACES));) {
        char *defined = strncmp(word, "-D", 2) == 0 ? word + 2 + strspn(word + 2, SPACES) : NULL;
        char *end = word_end(defined ? defined : word);
        if (!defined || strncmp(defined, name, length) != 0 ||
            (defined + length != end && defined[length] != '=')) {
            word = end;
            continue;
        }
        const char *text = defined + length == end ? "1" : defined + length + 1;
        const size_t size = defined + length == end ? 1 : (size_t)(end - text);
        memcpy(value, text, size);
        value[size] = '\0';
        end += strspn(end, SPACES);
        memmove(word, end, strlen(end) + 1);
    }
    for (size_t size = strlen(options); size && strchr(SPACES, options[size - 1]);)
        options[--size] = '\0';
}

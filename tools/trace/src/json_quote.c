#include "json_quote.h"

#include <stdio.h>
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

size_t mcl_json_quote(char *out, size_t capacity, const char *text) {
    size_t length = 0;
    out[length++] = '"';
    for (const unsigned char *at = (const unsigned char *)text; *at;) {
        char piece[8];
        const size_t size = character_size(at);
        size_t written = size;
        if (size == 0 || *at < ' ')
            written = (size_t)snprintf(piece, sizeof piece, "\\u%04x", size ? *at : 0xfffd);
        else if (*at == '"' || *at == '\\')
            written = (size_t)snprintf(piece, sizeof piece, "\\%c", *at);
        else
            memcpy(piece, at, size);
        if (length + written + 2 > capacity)
            break;
        memcpy(out + length, piece, written);
        length += written;
        at += size ? size : 1;
    }
    out[length++] = '"';
    out[length] = '\0';
    return length;
}

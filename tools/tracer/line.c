#include "line.h"

#include "json_quote.h"

/* Room for any number. Copying all of it is a few instructions, where an exact copy is a call. */
#define NUMBER_SIZE 24

static void put_number(line *out, const char *start, const char *end) {
    memcpy(out->text + out->size, start, NUMBER_SIZE);
    out->size += (size_t)(end - start);
}

void line_digits(line *out, uint64_t value) {
    char digits[2 * NUMBER_SIZE] = {0}, *const end = digits + NUMBER_SIZE, *start = end;
    for (; value >= 100; value /= 100) {
        const unsigned pair = (unsigned)(value % 100);
        *--start = (char)('0' + pair % 10);
        *--start = (char)('0' + pair / 10);
    }
    *--start = (char)('0' + value % 10);
    if (value >= 10)
        *--start = (char)('0' + value / 10);
    put_number(out, start, end);
}

void line_hex(line *out, uint64_t value) {
    char digits[2 * NUMBER_SIZE] = {0}, *const end = digits + NUMBER_SIZE, *start = end;
    *--start = '"';
    do
        *--start = "0123456789abcdef"[value & 15];
    while (value >>= 4);
    line_text(out, "\"0x");
    put_number(out, start, end);
}

void line_microseconds(line *out, uint64_t ns) {
    const unsigned part = (unsigned)(ns % 1000);
    const char decimals[] = {'.', (char)('0' + part / 100), (char)('0' + part / 10 % 10),
                             (char)('0' + part % 10)};
    line_digits(out, ns / 1000);
    line_bytes(out, decimals, sizeof decimals);
}

void line_quote(line *out, const char *text) {
    out->size += mcl_json_quote(out->text + out->size, TRACE_NAME_SIZE, text);
}

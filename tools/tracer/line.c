#include "line.h"

#include "json_writer.h"

#define TENS(d) d "0" d "1" d "2" d "3" d "4" d "5" d "6" d "7" d "8" d "9"
static const char pairs[] = TENS("0") TENS("1") TENS("2") TENS("3") TENS("4") TENS("5") TENS("6")
    TENS("7") TENS("8") TENS("9");

static void put_four(line *out, size_t value) {
    line_bytes(out, &pairs[value / 100 * 2], 2);
    line_bytes(out, &pairs[value % 100 * 2], 2);
}

void line_digits(line *out, uint64_t value) {
    if (value >= 100000000) {
        const size_t low = (size_t)(value % 100000000);
        line_digits(out, value / 100000000);
        put_four(out, low / 10000);
        put_four(out, low % 10000);
        return;
    }
    size_t small = (size_t)value, size = 1;
    for (size_t bound = 10; small >= bound; bound *= 10)
        size++;
    out->size += size;
    for (char *at = out->text + out->size; size > 0; size--, small /= 10)
        *--at = (char)('0' + small % 10);
}

void line_hex(line *out, uint64_t value) {
    line_text(out, "\"0x");
    char *at = out->text + out->size;
    for (int shift = (63 - __builtin_clzll(value | 1)) & ~3; shift >= 0; shift -= 4)
        *at++ = "0123456789abcdef"[value >> shift & 15];
    *at++ = '"';
    out->size = (size_t)(at - out->text);
}

void line_microseconds(line *out, uint64_t ns) {
    const unsigned part = (unsigned)(ns % 1000);
    const char decimals[] = {'.', (char)('0' + part / 100), (char)('0' + part / 10 % 10),
                             (char)('0' + part % 10)};
    line_digits(out, ns / 1000);
    line_bytes(out, decimals, sizeof decimals);
}

void line_quote(line *out, const char *text) {
    out->size += json_quote(out->text + out->size, TRACE_NAME_SIZE, text);
}

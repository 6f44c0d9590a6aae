#include "json.h"

enum {
    MAX_DEPTH = 64,
    MAX_WORD = 64
};

static int refill(mcl_json *json) {
    json->at = json->buffer;
    const size_t size = fread(json->buffer, 1, sizeof json->buffer - 1, json->trace->file);
    json->buffer[size] = '\0';
    json->end = json->at + size;
    return json->at < json->end ? *json->at : EOF;
}

static inline int peek(mcl_json *json) {
    return json->at < json->end ? *json->at : refill(json);
}

static inline int peek_past_space(mcl_json *json) {
    for (;; json->at++) {
        const int c = peek(json);
        if (c > ' ' || (c != ' ' && c != '\n' && c != '\r' && c != '\t'))
            return c;
        json->line += c == '\n';
    }
}

cl_int mcl_json_unexpected(mcl_json *json, const char *what) {
    const uint64_t line = json->line;
    const bool at_end = peek_past_space(json) == EOF;
    if (ferror(json->trace->file))
        return mcl_trace_read_failure(json->trace);
    json->cut = at_end;
    return MCL_FAIL_AT(json->trace, line, MCL_ERROR_BAD_DATA, "expected %s%s", what,
                       at_end ? " before the end of the file" : "");
}

bool mcl_json_accept(mcl_json *json, char expected) {
    const bool found = peek_past_space(json) == (unsigned char)expected;
    json->at += found;
    return found;
}

bool mcl_json_at_end(mcl_json *json) {
    return peek_past_space(json) == EOF && !ferror(json->trace->file);
}

cl_int mcl_json_expect(mcl_json *json, char expected) {
    if (mcl_json_accept(json, expected))
        return CL_SUCCESS;
    return mcl_json_unexpected(json, (const char[]){'\'', expected, '\'', '\0'});
}

cl_int mcl_json_element(mcl_json *json, size_t *index) {
    if (mcl_json_accept(json, ']')) {
        *index = 0;
        return CL_SUCCESS;
    }
    return (*index)++ == 0 ? CL_SUCCESS : mcl_json_expect(json, ',');
}

cl_int mcl_json_member(mcl_json *json, size_t *index) {
    if (mcl_json_accept(json, '}')) {
        *index = 0;
        return CL_SUCCESS;
    }
    if ((*index)++ > 0)
        MCL_TRY(mcl_json_expect(json, ','));
    MCL_TRY(mcl_json_string(json));
    return mcl_json_expect(json, ':');
}

static void put_character(mcl_json *json, uint32_t code) {
    const unsigned more = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
    json->text[json->size++] = (char)((more ? 0xff80u >> more : 0) | code >> 6 * more);
    for (unsigned i = more; i-- > 0;)
        json->text[json->size++] = (char)(0x80 | (code >> 6 * i & 0x3f));
}

/* `*high` carries the first half of a surrogate pair, which stands as U+FFFD until the second. */
static cl_int read_escape(mcl_json *json, uint32_t *high) {
    static const char letters[] = "\"\\/bfnrtu", meanings[] = "\"\\/\b\f\n\r\t";
    const int letter = peek(json);
    const char *known = letter > 0 ? strchr(letters, letter) : NULL;
    if (!known)
        return mcl_json_unexpected(json, "an escape");
    json->at++;
    uint32_t code = (uint32_t)meanings[known - letters];
    for (int i = 0; letter == 'u' && i < 4; i++, json->at++) {
        uint64_t digit;
        if (!mcl_trace_scan((const char[]){(char)peek(json), '\0'}, 16, &digit))
            return mcl_json_unexpected(json, "four hex digits");
        code = code << 4 | (uint32_t)digit;
    }
    if (*high && code >> 10 == 0xdc00 >> 10) {
        json->size -= 3;
        code = 0x10000 + ((*high & 0x3ff) << 10 | (code & 0x3ff));
    }
    *high = code >> 10 == 0xd800 >> 10 ? code : 0;
    put_character(json, code == 0 || code >> 11 == 0xd800 >> 11 ? 0xfffd : code);
    return CL_SUCCESS;
}

cl_int mcl_json_string(mcl_json *json) {
    uint32_t high = 0;
    if (!mcl_json_accept(json, '"'))
        return mcl_json_unexpected(json, "a string");
    for (json->size = 0; json->size <= MCL_TRACE_MAX_TEXT;) {
        const int c = peek(json);
        if (c < ' ')
            return mcl_json_unexpected(json, "a closing quote");
        if (c == '"') {
            json->at++;
            json->text[json->size] = '\0';
            return CL_SUCCESS;
        }
        if (c == '\\') {
            json->at++;
            MCL_TRY(read_escape(json, &high));
            continue;
        }
        const unsigned char *at = json->at;
        const unsigned char *end =
            at + mcl_size_min((size_t)(json->end - at), MCL_TRACE_MAX_TEXT + 1 - json->size);
        char *out = json->text + json->size;
        while (at < end && *at >= ' ' && *at != '"' && *at != '\\')
            *out++ = (char)*at++;
        json->size += (size_t)(at - json->at);
        json->at = at;
        high = 0;
    }
    /* A string that a crash cut runs on into the spaces after it. */
    if (json->text[MCL_TRACE_MAX_TEXT] == ' ' && peek_past_space(json) == EOF)
        return mcl_json_unexpected(json, "a closing quote");
    return MCL_FAIL_AT(json->trace, json->line, MCL_ERROR_TOO_LARGE,
                       "a string is past the limit of %d bytes", MCL_TRACE_MAX_TEXT);
}

/* A number, or true, false or null. */
static void read_word(mcl_json *json, char word[MAX_WORD]) {
    size_t size = 0;
    for (int c = peek_past_space(json);
         size + 1 < MAX_WORD && c >= '+' && c != ',' && c != ':' && c != ']' && c != '}';
         c = peek(json)) {
        word[size++] = (char)c;
        json->at++;
    }
    word[size] = '\0';
}

cl_int mcl_json_bool(mcl_json *json, bool *value) {
    char word[MAX_WORD];
    read_word(json, word);
    *value = strcmp(word, "true") == 0;
    return *value || strcmp(word, "false") == 0 ? CL_SUCCESS
                                                : mcl_json_unexpected(json, "true or false");
}

cl_int mcl_json_status(mcl_json *json, cl_int *value) {
    const bool negative = mcl_json_accept(json, '-');
    uint64_t size = 0;
    MCL_TRY(mcl_json_number(json, 0, &size));
    if (size > (uint64_t)INT32_MAX + negative)
        return mcl_json_unexpected(json, "a 32-bit number");
    *value = (cl_int)(negative ? -(int64_t)size : (int64_t)size);
    return CL_SUCCESS;
}

/* Any other form. `rest` is the end of the whole part. Digits below the unit are dropped. */
static bool parse_scaled(const char *word, const char *rest, int64_t scale, uint64_t *value) {
    int64_t places = rest - word;
    if (*rest == '.')
        rest += 1 + strspn(rest + 1, "0123456789");
    const char *digits_end = rest;
    uint64_t exponent = 0;
    if (*rest == 'e' || *rest == 'E') {
        const bool down = rest[1] == '-';
        rest = mcl_trace_scan(rest + 1 + (down || rest[1] == '+'), 10, &exponent);
        if (!rest || exponent > 400)
            return false;
        scale += down ? -(int64_t)exponent : (int64_t)exponent;
    }
    *value = 0;
    for (places += scale; places > 0; places--) {
        word += word < digits_end && *word == '.';
        const unsigned digit = word < digits_end ? (unsigned)(*word++ - '0') : 0;
        if (__builtin_mul_overflow(*value, 10u, value) ||
            __builtin_add_overflow(*value, digit, value))
            return false;
    }
    return *rest == '\0';
}

/* Nearly every number is as the tracer wrote it, and can be read where it lies. */
static bool take_plain_number(mcl_json *json, unsigned decimals, uint64_t *value) {
    const unsigned char *at = json->at;
    uint64_t sum = 0;
    while (*at >= '0' && *at <= '9')
        sum = sum * 10 + (uint64_t)(*at++ - '0');
    if (at == json->at || at - json->at > 16 || (decimals && *at != '.'))
        return false;
    for (at += decimals != 0; decimals && *at >= '0' && *at <= '9'; decimals--)
        sum = sum * 10 + (uint64_t)(*at++ - '0');
    if (decimals || (*at != ',' && *at != '}' && *at != ']'))
        return false;
    json->at = at;
    *value = sum;
    return true;
}

cl_int mcl_json_number(mcl_json *json, unsigned decimals, uint64_t *value) {
    if (take_plain_number(json, decimals, value))
        return CL_SUCCESS;
    char word[MAX_WORD] = "";
    read_word(json, word);
    const char *rest = mcl_trace_scan(word, 10, value);
    if (rest && parse_scaled(word, rest, decimals, value))
        return CL_SUCCESS;
    return mcl_json_unexpected(json, "a number from 0 to 2^64 - 1");
}

static cl_int skip(mcl_json *json, int depth) {
    if (depth > MAX_DEPTH)
        return MCL_FAIL_AT(json->trace, json->line, MCL_ERROR_TOO_LARGE,
                           "values are nested past the limit of %d", MAX_DEPTH);
    const int first = peek_past_space(json);
    if (first == '"')
        return mcl_json_string(json);
    if (first != '{' && first != '[') {
        char word[MAX_WORD];
        read_word(json, word);
        const bool valid = !strcmp(word, "true") || !strcmp(word, "false") ||
                           !strcmp(word, "null") ||
                           (*word && word[strspn(word, "+-.0123456789eE")] == '\0');
        return valid ? CL_SUCCESS : mcl_json_unexpected(json, "a value");
    }
    json->at++;
    for (size_t index = 0;;) {
        MCL_TRY(first == '{' ? mcl_json_member(json, &index) : mcl_json_element(json, &index));
        if (index == 0)
            return CL_SUCCESS;
        MCL_TRY(skip(json, depth + 1));
    }
}

cl_int mcl_json_skip(mcl_json *json) {
    return skip(json, 0);
}

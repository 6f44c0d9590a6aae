/* The words, numbers and lists that .atp lines are made of. */
#include "atp.h"

#include <string.h>

#define SPACE " \t\r\n"

char *mcl_atp_trim(char *text) {
    text += strspn(text, SPACE);
    size_t size = strlen(text);
    while (size > 0 && strchr(SPACE, text[size - 1]))
        size--;
    text[size] = '\0';
    return text;
}

char *mcl_atp_word(char **rest) {
    char *word = *rest + strspn(*rest, SPACE), *end = word + strcspn(word, SPACE);
    *rest = end + strspn(end, SPACE);
    *end = '\0';
    return word;
}

static cl_int check_end(const char *end, const char *text, const char *what) {
    if (end && !*end)
        return CL_SUCCESS;
    return *text ? ATP_MALFORMED("expected %s, not \"%.40s\"", what, text)
                 : ATP_MALFORMED("expected %s", what);
}

cl_int mcl_atp_number(const char *text, const char *what, uint64_t *value) {
    return check_end(mcl_trace_scan(text, 10, value), text, what);
}

static bool is_hex(const char *text) {
    return text[0] == '0' && (text[1] == 'x' || text[1] == 'X');
}

cl_int mcl_atp_handle(const char *text, const char *what, uint64_t *value) {
    *value = 0;
    if (strcmp(text, "NULL") == 0)
        return CL_SUCCESS;
    return check_end(mcl_trace_scan(text + (is_hex(text) ? 2 : 0), 16, value), text, what);
}

uint64_t mcl_atp_value(const char *text) {
    uint64_t value = 0;
    text += strspn(text, "[{ ");
    mcl_trace_scan(text + (is_hex(text) ? 2 : 0), is_hex(text) ? 16 : 10, &value);
    return value;
}

size_t mcl_atp_list(const char *text, uint64_t *values, size_t capacity) {
    size_t count = 0;
    for (text += strspn(text, "[{ "); count < capacity && *text >= '0' && *text <= '9';) {
        values[count++] = mcl_atp_value(text);
        text += strcspn(text, ",]}");
        text += *text == ',' ? 1 + strspn(text + 1, "{ ") : 0;
    }
    return count;
}

cl_int mcl_atp_interval(char **rest, mcl_trace_command *command) {
    MCL_TRY(mcl_atp_number(mcl_atp_word(rest), "a start time", &command->started_ns));
    MCL_TRY(mcl_atp_number(mcl_atp_word(rest), "an end time", &command->ended_ns));
    if (command->started_ns == 0 || command->ended_ns == 0)
        command->started_ns = command->ended_ns = 0;
    if (command->ended_ns < command->started_ns)
        return ATP_MALFORMED("the command ends before it starts");
    return CL_SUCCESS;
}

cl_int mcl_atp_keep_name(mcl_trace *trace, char *text, const char **kept) {
    static const char *const entities[] = {"&nbsp;", "&comma;", "&amp;", "&#35;",
                                           "&lt;",   "&gt;",    "&#64;"};
    static const char meanings[] = " ,&#<>@";
    size_t size = 0;
    for (const char *at = text; *at; at++) {
        char character = *at;
        for (size_t i = 0; *at == '&' && i < MCL_COUNT(entities); i++)
            if (strncmp(at, entities[i], strlen(entities[i])) == 0) {
                character = meanings[i];
                at += strlen(entities[i]) - 1;
            }
        text[size++] = character;
    }
    if (size > MCL_TRACE_MAX_TEXT)
        return MCL_FAIL(MCL_ERROR_TOO_LARGE, "a name is past the limit of %d bytes",
                        MCL_TRACE_MAX_TEXT);
    return mcl_trace_keep(trace, text, size, kept);
}

cl_int mcl_atp_set_device(mcl_trace *trace, const char *kept_name, uint64_t handle) {
    const uint64_t key[] = {(uintptr_t)kept_name, handle};
    mcl_trace_device *device;
    MCL_TRY(mcl_trace_device_for(trace, key, sizeof key, &device));
    device->name = kept_name;
    device->handle = handle;
    trace->record.device = device;
    return CL_SUCCESS;
}

/* Quotes are not always escaped, so only one that a separator or the end follows closes a string.
 */
static char *skip_string(char *at) {
    for (at++; *at; at++) {
        if (*at != '"')
            continue;
        const char next = at[1 + strspn(at + 1, " ")];
        if (strchr(";,]}/", next) && (at[-1] != '\\' || next == ';' || next == '\0'))
            return at;
    }
    return at - 1;
}

/* Ends the argument at `text`, blanks its comments, and returns the next one or NULL. */
static char *cut_argument(char *text) {
    size_t depth = 0;
    for (char *at = text; *at; at++) {
        if (*at == '"') {
            at = skip_string(at);
        } else if (at[0] == '/' && at[1] == '*') {
            const char *close = strstr(at + 2, "*/");
            const size_t size = close ? (size_t)(close + 2 - at) : strlen(at);
            memset(at, ' ', size);
            at += size - 1;
        } else if (*at == '[' || *at == '{') {
            depth++;
        } else if (*at == ']' || *at == '}') {
            depth -= depth > 0;
        } else if (*at == ';' && depth == 0) {
            *at = '\0';
            return at + 1;
        }
    }
    return NULL;
}

cl_int mcl_atp_split_call(char *line, mcl_atp_call *call) {
    char *open = strchr(line, '('), *close = strrchr(line, ')');
    if (!open || !close || close < open)
        return ATP_MALFORMED("expected a call, as in: result = name ( arguments )");
    *open = *close = '\0';
    char *equals = strchr(line, '=');
    if (equals)
        *equals = '\0';
    call->result = equals ? mcl_atp_trim(line) : close;
    call->name = mcl_atp_trim(equals ? equals + 1 : line);
    if (!*call->name || strpbrk(call->name, SPACE))
        return ATP_MALFORMED("expected a call's name, not \"%.40s\"", call->name);

    char *rest = mcl_atp_trim(open + 1);
    for (call->count = 0; rest && *rest && call->count < ATP_MAX_ARGUMENTS; call->count++) {
        char *argument = rest;
        rest = cut_argument(argument);
        call->arguments[call->count] = mcl_atp_trim(argument);
    }
    for (size_t i = call->count; i < ATP_MAX_ARGUMENTS; i++)
        call->arguments[i] = close;
    return CL_SUCCESS;
}

#define _GNU_SOURCE
#include "format.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum {
    FORMAT_VERSION = 2
};

typedef struct reader {
    char *rest;
    size_t line_number;
} reader;

static char *trim(char *text) {
    size_t length = strlen(text);
    while (length > 0 && isspace((unsigned char)text[length - 1]))
        text[--length] = '\0';
    return text + strspn(text, " \t");
}

/* The next line that is neither blank nor a comment, trimmed; "" at the end. */
static char *next_line(reader *in) {
    while (in->rest) {
        char *line = trim(strsep(&in->rest, "\n"));
        in->line_number++;
        if (*line && *line != '#')
            return line;
    }
    return "";
}

static cl_int read_key(reader *in, const char *key, const char *value) {
    char *line = next_line(in), copy[256];
    if (strncmp(line, key, strlen(key)) != 0)
        return MCL_FAIL(MCL_ERROR_BAD_DATA, "line %zu should start with \"%s\"", in->line_number,
                        key);
    snprintf(copy, sizeof copy, "%s", value);
    const char *theirs = trim(line + strlen(key)), *ours = trim(copy);
    if (strcmp(theirs, ours) != 0)
        return MCL_FAIL(MCL_ERROR_BAD_DATA, "it was made for the %s \"%s\", and this is \"%s\"",
                        key, theirs, ours);
    return CL_SUCCESS;
}

static char *next_word(char **text) {
    char *word = *text + strspn(*text, " \t"), *end = word + strcspn(word, " \t");
    *text = *end ? end + 1 : end;
    *end = '\0';
    return word;
}

/* "shape WORKLOAD: PARAMETERS" in version 1, and "kernel NAME SOURCE WORKLOAD: PARAMETERS" since.
 */
static bool parse_entry(char *line, unsigned version, mcl_tuning_entry *entry) {
    char *key = strsep(&line, ":");
    if (!line || strcmp(next_word(&key), version == 1 ? "shape" : "kernel") != 0)
        return false;
    *entry = (mcl_tuning_entry){.name = "sgemm", .parameters = trim(line)};
    if (version > 1) {
        entry->name = next_word(&key);
        const char *source = next_word(&key);
        if (strlen(source) == 16 && strspn(source, "0123456789abcdef") == 16)
            entry->source = strtoull(source, NULL, 16);
        else if (strcmp(source, "any") != 0)
            return false;
    }
    entry->workload = trim(key);
    return true;
}

cl_int mcl_tuning_parse(mcl_scope *scope, char *text, tuning_contents *contents) {
    size_t room = 1;
    for (const char *colon = text; (colon = strchr(colon, ':')); colon++)
        room++;
    contents->count = 0;
    contents->entries = mcl_scope_alloc(scope, room, sizeof *contents->entries);
    if (!contents->entries)
        return CL_OUT_OF_HOST_MEMORY;

    reader in = {.rest = text + (strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0)};
    const char *heading = next_line(&in);
    unsigned version;
    if (sscanf(heading, "malicl-tuning %9u", &version) != 1 &&
        sscanf(heading, "malicl-sgemm-tuning %9u", &version) != 1)
        return MCL_FAIL(MCL_ERROR_BAD_DATA, "it is not a tuning file");
    if (version < 1 || version > FORMAT_VERSION)
        return MCL_FAIL(MCL_ERROR_BAD_DATA,
                        "it has format %u, and this release reads formats up to %d", version,
                        FORMAT_VERSION);
    MCL_TRY(read_key(&in, "device:", contents->device->name));
    MCL_TRY(read_key(&in, "device version:", contents->device->device_version));
    MCL_TRY(read_key(&in, "driver version:", contents->device->driver_version));

    for (char *line; strcmp(line = next_line(&in), "end") != 0; contents->count++) {
        if (!*line)
            return MCL_FAIL(MCL_ERROR_BAD_DATA, "it is cut short");
        if (!parse_entry(line, version, &contents->entries[contents->count]))
            return MCL_FAIL(MCL_ERROR_BAD_DATA, "line %zu is not an entry", in.line_number);
    }
    if (*next_line(&in))
        return MCL_FAIL(MCL_ERROR_BAD_DATA, "line %zu comes after \"end\"", in.line_number);
    return CL_SUCCESS;
}

static const char *workload_of(const mcl_tuning_entry *entry) {
    return entry->workload ? entry->workload : "";
}

cl_int mcl_tuning_write(FILE *stream, void *contents) {
    const tuning_contents *file = contents;
    fprintf(stream, "malicl-tuning %d\ndevice: %s\ndevice version: %s\ndriver version: %s\n",
            FORMAT_VERSION, file->device->name, file->device->device_version,
            file->device->driver_version);
    for (const mcl_tuning_entry *e = file->entries; e < file->entries + file->count; e++) {
        char source[17] = "any";
        if (e->source)
            snprintf(source, sizeof source, "%016" PRIx64, e->source);
        fprintf(stream, "kernel %s %s%s%s: %s\n", e->name, source, *workload_of(e) ? " " : "",
                workload_of(e), e->parameters);
    }
    fputs("end\n", stream);
    if (ftell(stream) > (long)MCL_TUNING_MAX_FILE_SIZE)
        return MCL_FAIL(MCL_ERROR_TOO_LARGE, "a tuning file holds at most %zu bytes",
                        MCL_TUNING_MAX_FILE_SIZE);
    return CL_SUCCESS;
}

static bool is_one_trimmed_line(const char *text) {
    return !*text || (!strpbrk(text, "\r\n") && !isspace((unsigned char)text[0]) &&
                      !isspace((unsigned char)text[strlen(text) - 1]));
}

cl_int mcl_tuning_entry_check(const mcl_tuning_entry *entry) {
    if (!entry->name || !*entry->name || strpbrk(entry->name, " \t\r\n:"))
        return MCL_FAIL(CL_INVALID_VALUE, "a tuning needs a name with no spaces or colons");
    if (!is_one_trimmed_line(workload_of(entry)) || strchr(workload_of(entry), ':'))
        return MCL_FAIL(CL_INVALID_VALUE,
                        "a workload must be one line, with no colon and no space at either end");
    if (!entry->parameters || !is_one_trimmed_line(entry->parameters))
        return MCL_FAIL(CL_INVALID_VALUE,
                        "a tuning's parameters must be one line, with no space at either end");
    return CL_SUCCESS;
}

bool mcl_tuning_same_key(const mcl_tuning_entry *a, const mcl_tuning_entry *b) {
    return a->source == b->source && strcmp(a->name, b->name) == 0 &&
           strcmp(workload_of(a), workload_of(b)) == 0;
}

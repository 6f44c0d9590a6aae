#define _GNU_SOURCE
#include "format.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define HEADING "malicl-tuning"
#define OLD_HEADING "malicl-sgemm-tuning"

enum {
    FORMAT_VERSION = 2
};

typedef struct reader {
    char *rest;
    size_t line_number;
} reader;

static size_t bom_length(const char *text) {
    return strncmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
}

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

static cl_int parse(mcl_scope *scope, char *text, tuning_contents *contents) {
    size_t room = 1;
    for (const char *colon = text; (colon = strchr(colon, ':')); colon++)
        room++;
    contents->count = 0;
    contents->entries = mcl_scope_alloc(scope, room, sizeof *contents->entries);
    if (!contents->entries)
        return CL_OUT_OF_HOST_MEMORY;

    reader in = {.rest = text + bom_length(text)};
    const char *heading = next_line(&in);
    unsigned version;
    if (sscanf(heading, HEADING " %9u", &version) != 1 &&
        sscanf(heading, OLD_HEADING " %9u", &version) != 1)
        return MCL_FAIL(MCL_ERROR_BAD_DATA, "it is not a tuning file");
    if (version < 1 || version > FORMAT_VERSION)
        return MCL_FAIL(MCL_ERROR_BAD_DATA,
                        "it has format %u, and this release reads formats up to %d", version,
                        FORMAT_VERSION);
    MCL_TRY(read_key(&in, "device:", contents->device->name));
    MCL_TRY(read_key(&in, "device version:", contents->device->device_version));
    MCL_TRY(read_key(&in, "driver version:", contents->device->driver_version));

    bool whole = false;
    for (char *line; *(line = next_line(&in));) {
        if (strcmp(line, "end") == 0)
            whole = true;
        else if (parse_entry(line, version, &contents->entries[contents->count]))
            contents->count++;
        else if (!contents->bad_line)
            contents->bad_line = in.line_number;
    }
    contents->version = version;
    return whole ? CL_SUCCESS : MCL_FAIL(MCL_ERROR_BAD_DATA, "it is cut short");
}

cl_int mcl_tuning_load(mcl_scope *scope, const char *path, tuning_contents *contents) {
    size_t size;
    MCL_TRY(mcl_file_read(scope, path, MCL_TUNING_MAX_FILE_SIZE, &contents->text, &size));
    contents->size = size;
    char *copy = mcl_scope_alloc(scope, size + 1, 1);
    if (!copy)
        return CL_OUT_OF_HOST_MEMORY;
    const cl_int status =
        strlen(contents->text) == size
            ? parse(scope, memcpy(copy, contents->text, size), contents)
            : MCL_FAIL(MCL_ERROR_BAD_DATA, "it holds NUL bytes: save it as UTF-8");
    if (status == CL_SUCCESS) {
        mcl_error_set("%s", "");
        if (contents->bad_line)
            mcl_error_set("%s: line %zu is not an entry", path, contents->bad_line);
        return status;
    }
    contents->count = 0;
    return MCL_FAIL(status, "%s: %s", path, mcl_error_message());
}

static const char *workload_of(const mcl_tuning_entry *entry) {
    return entry->workload ? entry->workload : "";
}

static void write_entry(FILE *stream, const mcl_tuning_entry *e, const char *newline) {
    char source[17] = "any";
    if (e->source)
        snprintf(source, sizeof source, "%016" PRIx64, e->source);
    fprintf(stream, "kernel %s %s%s%s: %s%s", e->name, source, *workload_of(e) ? " " : "",
            workload_of(e), e->parameters, newline);
}

/* `copy` is room for the longest line. */
static void write_lines(FILE *stream, const char *text, unsigned version,
                        const mcl_tuning_entry *added, char *copy) {
    const char *newline = strstr(text, "\r\n") ? "\r\n" : "\n";
    bool written = false;
    for (size_t length; *text; text += length) {
        mcl_tuning_entry entry;
        length = strcspn(text, "\n");
        length += text[length] == '\n';
        snprintf(copy, length + 1, "%.*s", (int)length, text);
        char *line = trim(copy + bom_length(copy));
        const bool is_end = strcmp(line, "end") == 0,
                   is_old_heading = strncmp(line, OLD_HEADING, strlen(OLD_HEADING)) == 0,
                   is_entry = parse_entry(line, version, &entry),
                   is_replaced = is_entry && mcl_tuning_same_key(&entry, added);
        if ((is_end || is_replaced) && !written)
            write_entry(stream, added, newline);
        written = written || is_end || is_replaced;
        if (is_old_heading)
            fprintf(stream, HEADING " %d%s", FORMAT_VERSION, newline);
        else if (is_entry && !is_replaced && version < FORMAT_VERSION)
            write_entry(stream, &entry, newline);
        else if (!is_replaced)
            fwrite(text, 1, length, stream);
    }
}

cl_int mcl_tuning_write(FILE *stream, void *change) {
    const tuning_change *job = change;
    const mcl_device_info *device = job->device;
    if (!job->text)
        fprintf(stream, HEADING " %d\ndevice: %s\ndevice version: %s\ndriver version: %s\n",
                FORMAT_VERSION, device->name, device->device_version, device->driver_version);
    const char *text = job->text ? job->text : "end\n";
    char *copy = malloc(strlen(text) + 1);
    if (!copy)
        return MCL_FAIL(CL_OUT_OF_HOST_MEMORY, "out of host memory");
    write_lines(stream, text, job->version, job->entry, copy);
    free(copy);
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

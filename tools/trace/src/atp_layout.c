#include "atp_layout.h"

#include <stdlib.h>
#include <string.h>

#define FAIL_HERE(cursor, ...)                                                                     \
    MCL_FAIL_AT((cursor)->trace, (cursor)->line, MCL_ERROR_BAD_DATA, __VA_ARGS__)

enum {
    MAX_HEADER_LINES = 10000
};

static const struct section {
    const char *name;
    mcl_trace_api api;
    bool times, packets;
} sections[] = {
    {"ocl API Trace Output=====", MCL_TRACE_OPENCL, false, false},
    {"ocl Timestamp Output=====", MCL_TRACE_OPENCL, true, false},
    {"hsa API Trace Output=====", MCL_TRACE_HSA, false, false},
    {"hsa Timestamp Output=====", MCL_TRACE_HSA, true, false},
    {"hsa Kernel Timestamp Output=====", MCL_TRACE_HSA, false, true},
};

typedef struct layout {
    mcl_dict threads;
    mcl_atp_thread **end; /* of their list */
} layout;

static void free_buffer(void *cursor) {
    free(((mcl_atp_cursor *)cursor)->buffer);
}

cl_int mcl_atp_cursor_start(mcl_trace *trace, FILE *file, mcl_atp_cursor *cursor) {
    *cursor = (mcl_atp_cursor){trace, .file = file};
    return mcl_scope_own(trace->scope, cursor, free_buffer);
}

cl_int mcl_atp_cursor_seek(mcl_atp_cursor *cursor, const mcl_atp_block *block) {
    cursor->line = block->line;
    return fseeko(cursor->file, block->offset, SEEK_SET) == 0
               ? CL_SUCCESS
               : mcl_trace_read_failure(cursor->trace);
}

/* getline, but for the limit. `*found` is false at the end of the file. */
static cl_int read_line(mcl_atp_cursor *cursor, bool *found) {
    size_t size = 0;
    do {
        if (size + 1 >= cursor->capacity) {
            const size_t capacity = mcl_size_min(2 * size + 256, MCL_TRACE_MAX_LINE + 2);
            char *larger = realloc(cursor->buffer, capacity);
            if (!larger)
                return MCL_FAIL_NO_MEMORY();
            cursor->buffer = larger;
            cursor->capacity = capacity;
        }
        if (!fgets(cursor->buffer + size, (int)(cursor->capacity - size), cursor->file))
            break;
        size += strlen(cursor->buffer + size);
        if (size > 0 && cursor->buffer[size - 1] == '\n')
            break;
        if (size > MCL_TRACE_MAX_LINE)
            return MCL_FAIL_AT(cursor->trace, cursor->line + 1, MCL_ERROR_TOO_LARGE,
                               "the line is past the limit of %d bytes", MCL_TRACE_MAX_LINE);
        if (size + 1 < cursor->capacity && !feof(cursor->file))
            return MCL_FAIL_AT(cursor->trace, cursor->line + 1, MCL_ERROR_BAD_DATA,
                               "a NUL byte: this is not the text of a trace");
    } while (!feof(cursor->file));
    cursor->buffer[size] = '\0';
    *found = size > 0;
    cursor->line += *found;
    return ferror(cursor->file) ? mcl_trace_read_failure(cursor->trace) : CL_SUCCESS;
}

cl_int mcl_atp_cursor_read(mcl_atp_cursor *cursor, char **line) {
    for (bool found = true; found;) {
        MCL_TRY(read_line(cursor, &found));
        const bool has_mark = cursor->line == 1 && strncmp(cursor->buffer, "\xef\xbb\xbf", 3) == 0;
        *line = mcl_atp_trim(cursor->buffer + (has_mark ? 3 : 0));
        if (**line)
            return CL_SUCCESS;
    }
    *line = NULL;
    return CL_SUCCESS;
}

static bool is_marker(const char *line) {
    return strncmp(line, "=====", 5) == 0;
}

/* NULL for the sections that hold no records: stacks, markers and any that are unknown. */
static const struct section *section_of(const char *marker) {
    marker += 5;
    marker += strncmp(marker, "CodeXL ", 7) == 0 ? 7 : 0;
    for (size_t i = 0; i < MCL_COUNT(sections); i++)
        if (strcmp(marker, sections[i].name) == 0)
            return &sections[i];
    return NULL;
}

static void free_header(void *header) {
    for (char **value = NULL; (value = mcl_dict_next(header, value));)
        free(*value);
    mcl_dict_clear(header);
}

static cl_int add_to_header(mcl_trace *trace, const char *key, const char *text) {
    char **value = mcl_dict_get(&trace->header, key, strlen(key)), *joined;
    if (!value || asprintf(&joined, "%s%s%s", *value ? *value : "", *value ? "\n" : "", text) < 0)
        return MCL_FAIL_NO_MEMORY();
    free(*value);
    *value = joined;
    return CL_SUCCESS;
}

/* Leaves `*line` at the first marker. */
static cl_int read_header(mcl_atp_cursor *cursor, char **line) {
    mcl_trace *trace = cursor->trace;
    trace->header.value_size = sizeof(char *);
    MCL_TRY(mcl_scope_own(trace->scope, &trace->header, free_header));
    for (size_t count = 0, size = 0;; count++) {
        MCL_TRY(mcl_atp_cursor_read(cursor, line));
        if (!*line && !mcl_trace_get_header(trace, "TraceFileVersion"))
            return FAIL_HERE(cursor, "this is not a trace: it has no TraceFileVersion or section");
        if (!*line || is_marker(*line))
            return CL_SUCCESS;
        char *equals = strchr(*line, '=');
        size += strlen(*line);
        if (strncmp(*line, "//", 2) == 0)
            return FAIL_HERE(cursor, "this is a graphics frame trace, not an application trace");
        if (!equals)
            return FAIL_HERE(cursor, "expected an .atp file's key=value, or a JSON trace");
        if (count == MAX_HEADER_LINES || size > MCL_TRACE_MAX_LINE)
            return MCL_FAIL_AT(trace, cursor->line, MCL_ERROR_TOO_LARGE,
                               "the header is past the limit of %d lines or %d bytes",
                               MAX_HEADER_LINES, MCL_TRACE_MAX_LINE);
        *equals = '\0';
        MCL_TRY(add_to_header(trace, mcl_atp_trim(*line), mcl_atp_trim(equals + 1)));
    }
}

static cl_int read_number(const mcl_atp_cursor *cursor, const char *line, const char *what,
                          uint64_t *value) {
    const cl_int status = mcl_atp_number(line ? line : "", what, value);
    if (status != CL_SUCCESS)
        mcl_trace_blame(cursor->trace, cursor->line);
    return status;
}

/* `line` is the block's first. */
static cl_int index_block(mcl_atp_cursor *cursor, const struct section *section, char *line,
                          layout *found) {
    uint64_t key[] = {section->api, section->packets, 0};
    if (!section->packets) {
        MCL_TRY(read_number(cursor, line, "a thread's id", &key[2]));
        MCL_TRY(mcl_atp_cursor_read(cursor, &line));
    }
    mcl_atp_thread *thread = mcl_dict_get(&found->threads, key, sizeof key);
    if (!thread)
        return MCL_FAIL_NO_MEMORY();
    if (!thread->calls.line && !thread->times.line) {
        *thread = (mcl_atp_thread){.api = section->api, .id = key[2], .packets = section->packets};
        *found->end = thread;
        found->end = &thread->next;
    }
    mcl_atp_block *block = section->times ? &thread->times : &thread->calls;
    if (block->line)
        return section->packets ? FAIL_HERE(cursor, "more packets than the section's count")
                                : FAIL_HERE(cursor, "a second block for thread %llu",
                                            (unsigned long long)thread->id);
    MCL_TRY(read_number(cursor, line, "a count of records", &block->count));
    block->offset = ftello(cursor->file);
    block->line = cursor->line;
    for (uint64_t i = 0; i < block->count; i++) {
        MCL_TRY(mcl_atp_cursor_read(cursor, &line));
        if (!line || is_marker(line))
            return FAIL_HERE(cursor,
                             "the block ends after %llu of the %llu records that line %llu "
                             "counts",
                             (unsigned long long)i, (unsigned long long)block->count,
                             (unsigned long long)block->line);
    }
    return CL_SUCCESS;
}

cl_int mcl_atp_index(mcl_atp_cursor *cursor, mcl_atp_thread **first) {
    layout *found = mcl_scope_alloc(cursor->trace->scope, 1, sizeof *found);
    if (!found)
        return CL_OUT_OF_HOST_MEMORY;
    found->end = first;
    MCL_TRY(mcl_trace_own_dict(cursor->trace, &found->threads, sizeof(mcl_atp_thread)));

    char *line;
    const struct section *section = NULL;
    MCL_TRY(read_header(cursor, &line));
    while (line) {
        if (is_marker(line))
            section = section_of(line);
        else if (strstr(line, "TraceFileVersion="))
            return FAIL_HERE(cursor, "a second .atp trace starts here: split the file in two");
        else if (section && strncmp(line, "ProfilerVersion=", 16) != 0)
            MCL_TRY(index_block(cursor, section, line, found));
        MCL_TRY(mcl_atp_cursor_read(cursor, &line));
    }
    return CL_SUCCESS;
}

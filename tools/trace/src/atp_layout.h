/* Where the records of an .atp file are. A thread's calls and their times are in two blocks, far
 * apart, so the file is indexed first and then read at both places. */
#ifndef MALICL_TRACE_ATP_LAYOUT_H
#define MALICL_TRACE_ATP_LAYOUT_H

#include "atp.h"

#include <sys/types.h>

typedef struct mcl_atp_cursor {
    mcl_trace *trace;
    FILE *file;
    uint64_t line; /* the number of the last one read */
    char *buffer;
    size_t capacity;
} mcl_atp_cursor;

typedef struct mcl_atp_block {
    off_t offset;
    uint64_t line, count; /* `line` is the one before its first record; 0 if there is no block */
} mcl_atp_block;

/* One thread's calls to one API, or with `packets` the HSA kernel section, in `calls`. */
typedef struct mcl_atp_thread {
    struct mcl_atp_thread *next; /* in the file's order */
    mcl_trace_api api;
    uint64_t id;
    bool packets;
    mcl_atp_block calls, times;
} mcl_atp_thread;

cl_int mcl_atp_cursor_start(mcl_trace *trace, FILE *file, mcl_atp_cursor *cursor);
cl_int mcl_atp_cursor_seek(mcl_atp_cursor *cursor, const mcl_atp_block *block);

/* The next line that is not blank, trimmed; NULL at the end. */
cl_int mcl_atp_cursor_read(mcl_atp_cursor *cursor, char **line);

/* Reads the header into the trace, and lists the threads, which the trace owns. */
cl_int mcl_atp_index(mcl_atp_cursor *cursor, mcl_atp_thread **first);

#endif

/* What the trace command and its layer agree on. The format is in docs/file-formats.md. */
#ifndef TRACER_TRACE_FILE_H
#define TRACER_TRACE_FILE_H

/* Environment variables that hold absolute paths. The command starts the trace as a draft, which
 * the first process that makes a call renames. So an old trace stays until there is a call to
 * record. */
#define TRACE_PATH_VARIABLE "MALICL_TRACE_FILE"
#define TRACE_DRAFT_VARIABLE "MALICL_TRACE_DRAFT"

#define TRACE_HEAD "{\"malicl_trace_version\":3,\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n"
#define TRACE_TAIL "]}\n"

/* Each event is a line that ends so. */
#define TRACE_EVENT_END "}},\n"

/* Spaces follow the head, for a process that can record no more to overwrite with this. */
#define TRACE_CUT                                                                                  \
    "{\"ph\":\"M\",\"pid\":0,\"tid\":0,\"name\":\"malicl_cut\",\"args\":{" TRACE_EVENT_END

/* The longest line, and the longest quoted name in one. A line holds at most three names. */
enum {
    TRACE_LINE_SIZE = 4096,
    TRACE_NAME_SIZE = 1024
};

#endif

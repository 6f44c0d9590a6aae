#include "fuzz.h"

#include <malicl/error.h>
#include <malicl/trace.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#define REQUIRE(condition)                                                                         \
    ((condition) ? (void)0 : (fprintf(stderr, "broken: %s\n", #condition), abort()))

static void check(const mcl_trace_record *record) {
    const char *texts[] = {record->call.name,       record->call.result,
                           record->device->name,    record->dispatch.kernel_name,
                           record->transfer.source, record->transfer.destination};
    for (size_t i = 0; i < MCL_COUNT(texts); i++)
        REQUIRE(strlen(texts[i]) <= MCL_TRACE_MAX_TEXT);
    REQUIRE(record->is_call || record->is_dispatch);
    REQUIRE(!record->is_transfer || (record->is_call && record->is_memory));
    REQUIRE(record->call.started_ns <= record->call.ended_ns);
    REQUIRE(record->command.started_ns <= record->command.ended_ns);
    REQUIRE(record->dispatch.dimensions <= 3);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char path[64];
    const int file = memfd_create("trace", 0);
    REQUIRE(file >= 0 && write(file, data, size) == (ssize_t)size);
    snprintf(path, sizeof path, "/proc/self/fd/%d", file);

    mcl_trace *trace;
    const mcl_trace_record *record;
    cl_int status = mcl_trace_open(NULL, path, &trace);
    while (status == CL_SUCCESS && (status = mcl_trace_next(trace, &record)) == CL_SUCCESS &&
           record)
        check(record);
    REQUIRE(status == CL_SUCCESS || status == MCL_ERROR_BAD_DATA || status == MCL_ERROR_TOO_LARGE);
    REQUIRE(status == CL_SUCCESS || strstr(mcl_error_message(), ": line "));
    mcl_trace_close(trace);
    close(file);
    return 0;
}

#include "write.h"

#include <string.h>

typedef struct writer {
    mcl_description *description;
    mcl_run_fn run;
    void *user;
    FILE *stream;
    Malicl__Chunk chunk; /* that is being filled; slabs of image rows do not end where chunks do */
} writer;

static cl_int flush_chunk(writer *out) {
    Malicl__CaptureFile piece = MALICL__CAPTURE_FILE__INIT;
    Malicl__Chunk *chunk = &out->chunk;
    piece.n_chunk = 1;
    piece.chunk = &chunk;
    mcl_stream_write_piece(out->stream, &piece);
    chunk->offset += chunk->data.len;
    chunk->data.len = 0;
    /* Stops early on a full disk. mcl_file_replace gives the cause. */
    return ferror(out->stream) ? MCL_ERROR_IO : CL_SUCCESS;
}

static cl_int take_slab(void *user, size_t at, void *data, size_t size) {
    writer *out = user;
    ProtobufCBinaryData *bytes = &out->chunk.data;
    (void)at;
    for (size_t done = 0, part; done < size; done += part) {
        if (bytes->len == MCL_CHUNK_SIZE)
            MCL_TRY(flush_chunk(out));
        part = mcl_size_min(size - done, MCL_CHUNK_SIZE - bytes->len);
        memcpy(bytes->data + bytes->len, (const char *)data + done, part);
        bytes->len += part;
    }
    return CL_SUCCESS;
}

static cl_int write_contents(writer *out) {
    const mcl_description *description = out->description;
    for (uint32_t block = 0; block < description->launch.n_blocks; block++) {
        out->chunk.block = block;
        out->chunk.offset = 0;
        MCL_TRY(mcl_region_read(description->rt, &description->blocks[block], take_slab, out));
        MCL_TRY(flush_chunk(out));
    }
    return CL_SUCCESS;
}

static cl_int write_file(FILE *stream, void *user) {
    writer *out = user;
    Malicl__CaptureFile first = MALICL__CAPTURE_FILE__INIT, middle = MALICL__CAPTURE_FILE__INIT;
    Malicl__Outcome outcome = MALICL__OUTCOME__INIT;
    first.launch = &out->description->launch;
    middle.outcome = &outcome;
    out->stream = stream;

    mcl_stream_write_header(stream);
    mcl_stream_write_piece(stream, &first);
    MCL_TRY(write_contents(out));
    out->run(out->user, &outcome);
    mcl_stream_write_piece(stream, &middle);
    return outcome.status == CL_SUCCESS ? write_contents(out) : CL_SUCCESS;
}

cl_int mcl_capture_write(const char *path, mcl_description *description, mcl_run_fn run,
                         void *user) {
    writer out = {description, run, user, .chunk = MALICL__CHUNK__INIT};
    out.chunk.data.data = mcl_scope_alloc(description->rt->scope, MCL_CHUNK_SIZE, 1);
    if (!out.chunk.data.data)
        return CL_OUT_OF_HOST_MEMORY;
    return mcl_file_replace(path, write_file, &out);
}

void mcl_outcome_await(cl_event event, Malicl__Outcome *outcome) {
    cl_int state = CL_QUEUED;
    mcl_event_times times;
    const cl_int waited = clWaitForEvents(1, &event);
    clGetEventInfo(event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);
    outcome->status = state <= CL_COMPLETE ? state : waited;
    if (outcome->status == CL_SUCCESS && mcl_event_profile(event, &times) == CL_SUCCESS)
        outcome->kernel_ns = times.ended_ns - times.started_ns;
}

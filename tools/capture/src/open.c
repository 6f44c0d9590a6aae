/* Opening a capture: one pass checks it and notes where each chunk lies, to be read on demand. */
#include "decode.h"

#include <errno.h>
#include <pthread.h>
#include <string.h>
#include <sys/stat.h>

/* A block at one stage. */
typedef struct contents {
    off_t *places;   /* of its chunks */
    uint64_t digest; /* of their checksums */
} contents;

struct mcl_capture_file {
    mcl_scope *scope;
    const char *path;
    FILE *stream;
    contents (*blocks)[2];        /* [block][stage] */
    Malicl__CaptureFile *current; /* the last chunk read, or NULL */
    off_t current_place;
    pthread_mutex_t lock; /* of the stream and that chunk */
};
typedef struct mcl_capture_file capture_file;

/* Reads the next piece into `current`. It must be the chunk at `offset` of `block`. */
static cl_int read_chunk(const mcl_capture *capture, size_t block, size_t offset) {
    capture_file *file = capture->file;
    mcl_scope_release(file->scope, file->current);
    file->current = NULL;
    file->current_place = 0;

    const off_t place = ftello(file->stream);
    Malicl__CaptureFile *piece;
    MCL_TRY(mcl_stream_read_piece(file->scope, file->stream, &piece));
    file->current = piece;
    const size_t size = mcl_size_min(capture->blocks[block].size - offset, MCL_CHUNK_SIZE);
    if (piece->n_chunk != 1 || piece->chunk[0]->block != block ||
        piece->chunk[0]->offset != offset || piece->chunk[0]->data.len != size)
        return MCL_FAIL_DAMAGED("the data of block %zu is missing from offset %zu", block, offset);
    file->current_place = place;
    return CL_SUCCESS;
}

static cl_int index_stage(const mcl_capture *capture, mcl_capture_stage stage, off_t file_size) {
    capture_file *file = capture->file;
    for (size_t block = 0; block < capture->block_count; block++) {
        const size_t size = capture->blocks[block].size;
        if (size > (uint64_t)(file_size - ftello(file->stream)))
            return MCL_FAIL(MCL_ERROR_BAD_DATA, "the capture is cut short");
        const size_t count = mcl_size_div_up(size, MCL_CHUNK_SIZE);
        contents *stages = file->blocks[block], *found = &stages[stage];
        found->places = mcl_scope_alloc(file->scope, count, sizeof *found->places);
        if (!found->places)
            return CL_OUT_OF_HOST_MEMORY;
        for (size_t i = 0; i < count; i++) {
            MCL_TRY(read_chunk(capture, block, i * MCL_CHUNK_SIZE));
            found->places[i] = file->current_place;
            found->digest = found->digest * 31 + file->current->checksum[0];
        }
        ((mcl_capture_block *)capture->blocks)[block].changed =
            found->digest != stages[MCL_CAPTURE_BEFORE].digest;
    }
    return CL_SUCCESS;
}

static cl_int check_and_index(mcl_capture *capture, off_t file_size) {
    capture_file *file = capture->file;
    Malicl__CaptureFile *piece;
    MCL_TRY(mcl_stream_read_header(file->stream));
    MCL_TRY(mcl_stream_read_piece(file->scope, file->stream, &piece));
    MCL_TRY(mcl_capture_decode(file->scope, piece->launch, capture));

    file->blocks = mcl_scope_alloc(file->scope, capture->block_count, sizeof *file->blocks);
    if (!file->blocks)
        return CL_OUT_OF_HOST_MEMORY;
    MCL_TRY(index_stage(capture, MCL_CAPTURE_BEFORE, file_size));

    MCL_TRY(mcl_stream_read_piece(file->scope, file->stream, &piece));
    if (!piece->outcome)
        return MCL_FAIL_DAMAGED("the launch has no outcome");
    capture->status = piece->outcome->status;
    capture->kernel_ms = (double)piece->outcome->kernel_ns / 1e6;
    if (capture->status == CL_SUCCESS)
        MCL_TRY(index_stage(capture, MCL_CAPTURE_AFTER, file_size));
    return getc(file->stream) == EOF ? CL_SUCCESS : MCL_FAIL_DAMAGED("data follows its end");
}

static void close_stream(void *stream) {
    fclose(stream);
}

static cl_int open_in(mcl_scope *scope, const char *path, mcl_capture **opened) {
    mcl_capture *capture = mcl_scope_alloc(scope, 1, sizeof *capture);
    capture_file *file = mcl_scope_alloc(scope, 1, sizeof *file);
    char *path_copy = mcl_scope_alloc(scope, strlen(path) + 1, 1);
    if (!capture || !file || !path_copy)
        return CL_OUT_OF_HOST_MEMORY;
    capture->file = file;
    file->scope = scope;
    pthread_mutex_init(&file->lock, NULL);
    file->path = memcpy(path_copy, path, strlen(path) + 1);

    struct stat about = {0};
    if (stat(path, &about) == 0 && !S_ISREG(about.st_mode))
        return MCL_FAIL(MCL_ERROR_IO, "a capture must be a regular file");
    file->stream = fopen(path, "rbe");
    if (!file->stream)
        return MCL_FAIL(MCL_ERROR_IO, "cannot open the capture: %s", strerror(errno));
    MCL_TRY(mcl_scope_own(scope, file->stream, close_stream));
    MCL_TRY(check_and_index(capture, about.st_size));
    *opened = capture;
    return CL_SUCCESS;
}

cl_int mcl_capture_open(mcl_scope *scope, const char *path, mcl_capture **capture) {
    mcl_scope *own;
    *capture = NULL;
    MCL_TRY(mcl_scope_create(scope, &own));
    const cl_int status = open_in(own, path, capture);
    if (status == CL_SUCCESS)
        return CL_SUCCESS;
    mcl_scope_destroy(own);
    return MCL_FAIL(status, "%s: %s", path, mcl_error_message());
}

void mcl_capture_close(mcl_capture *capture) {
    if (capture)
        mcl_scope_destroy(capture->file->scope);
}

static cl_int fetch_chunk(const mcl_capture *capture, size_t block, mcl_capture_stage stage,
                          size_t chunk) {
    capture_file *file = capture->file;
    const off_t place = file->blocks[block][stage].places[chunk];
    if (place == file->current_place)
        return CL_SUCCESS;
    const cl_int status = fseeko(file->stream, place, SEEK_SET) == 0
                              ? read_chunk(capture, block, chunk * MCL_CHUNK_SIZE)
                              : MCL_FAIL(MCL_ERROR_IO, "cannot seek: %s", strerror(errno));
    return status ? MCL_FAIL(status, "%s: %s", file->path, mcl_error_message()) : CL_SUCCESS;
}

cl_int mcl_capture_read(const mcl_capture *capture, size_t block, mcl_capture_stage stage,
                        size_t offset, size_t size, void *data) {
    if (block >= capture->block_count || mcl_size_add(offset, size) > capture->blocks[block].size)
        return MCL_FAIL(CL_INVALID_VALUE, "the capture has no %zu bytes at %zu in block %zu", size,
                        offset, block);
    if (stage != MCL_CAPTURE_BEFORE && (stage != MCL_CAPTURE_AFTER || capture->status))
        return MCL_FAIL(CL_INVALID_VALUE, "the capture has no contents at that stage");

    cl_int status = CL_SUCCESS;
    pthread_mutex_lock(&capture->file->lock);
    for (size_t done = 0; done < size && status == CL_SUCCESS;) {
        const size_t at = offset + done, within = at % MCL_CHUNK_SIZE;
        const size_t part = mcl_size_min(size - done, MCL_CHUNK_SIZE - within);
        status = fetch_chunk(capture, block, stage, at / MCL_CHUNK_SIZE);
        if (status == CL_SUCCESS)
            memcpy((char *)data + done, capture->file->current->chunk[0]->data.data + within, part);
        done += part;
    }
    pthread_mutex_unlock(&capture->file->lock);
    return status;
}

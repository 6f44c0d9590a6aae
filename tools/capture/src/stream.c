#include "stream.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#define MAGIC "malicl capture"

/* protobuf-c parses only whole messages, so the tags and lengths between pieces are read here. */
enum {
    MAX_VARINT_SIZE = 5, /* of 32 bits */
    CHECKSUM_TAG = 6 << 3 | PROTOBUF_C_WIRE_TYPE_32BIT,
    CHECKSUM_FIELD_SIZE = 5
};
static const char header[] = "\x0a\x0e" MAGIC "\x10"; /* up to the version's value */

#define MAX_PIECE_SIZE (MCL_CAPTURE_MAX_PROGRAM_SIZE + ((size_t)16 << 20))

typedef struct sink {
    ProtobufCBuffer base;
    FILE *stream;
    uLong checksum;
} sink;

static void append(ProtobufCBuffer *buffer, size_t size, const uint8_t *data) {
    sink *to = (sink *)buffer;
    if (size == 0)
        return;
    to->checksum = crc32_z(to->checksum, data, size);
    fwrite(data, 1, size, to->stream);
}

static uint32_t write_fields(FILE *stream, const Malicl__CaptureFile *fields) {
    sink to = {.base.append = append, .stream = stream};
    malicl__capture_file__pack_to_buffer(fields, &to.base);
    return (uint32_t)to.checksum;
}

void mcl_stream_write_header(FILE *stream) {
    Malicl__CaptureFile fields = MALICL__CAPTURE_FILE__INIT;
    fields.magic = MAGIC;
    fields.version = MCL_CAPTURE_VERSION;
    write_fields(stream, &fields);
}

void mcl_stream_write_piece(FILE *stream, const Malicl__CaptureFile *piece) {
    uint32_t checksum = write_fields(stream, piece);
    Malicl__CaptureFile fields = MALICL__CAPTURE_FILE__INIT;
    fields.n_checksum = 1;
    fields.checksum = &checksum;
    write_fields(stream, &fields);
}

static cl_int read_failure(FILE *stream) {
    if (ferror(stream))
        return MCL_FAIL(MCL_ERROR_IO, "cannot read the capture: %s", strerror(errno));
    return MCL_FAIL(MCL_ERROR_BAD_DATA, "the capture is cut short");
}

/* Also appends the varint's bytes to `bytes`, counting them in `*size`. */
static cl_int read_varint(FILE *stream, uint8_t *bytes, size_t *size, uint64_t *value) {
    *value = 0;
    for (unsigned i = 0; i < MAX_VARINT_SIZE; i++) {
        const int byte = getc(stream);
        if (byte == EOF)
            return read_failure(stream);
        bytes[(*size)++] = (uint8_t)byte;
        *value |= (uint64_t)(byte & 0x7f) << (7 * i);
        if (byte < 0x80)
            return CL_SUCCESS;
    }
    return MCL_FAIL_DAMAGED("a number is too long");
}

cl_int mcl_stream_read_header(FILE *stream) {
    uint8_t bytes[sizeof header - 1];
    size_t size = fread(bytes, 1, sizeof bytes, stream);
    if (!ferror(stream) && (size == 0 || memcmp(bytes, header, size) != 0))
        return MCL_FAIL(MCL_ERROR_BAD_DATA, "this is not a malicl capture");

    uint64_t version;
    size = 0;
    MCL_TRY(read_varint(stream, bytes, &size, &version));
    if (version > MCL_CAPTURE_VERSION)
        return MCL_FAIL(MCL_ERROR_BAD_DATA,
                        "the capture has version %llu, but this malicl reads up to version %d: "
                        "use a newer one",
                        (unsigned long long)version, MCL_CAPTURE_VERSION);
    return version ? CL_SUCCESS : MCL_FAIL_DAMAGED("its version is 0");
}

static void release_piece(void *piece) {
    malicl__capture_file__free_unpacked(piece, NULL);
}

/* Reads the rest of a piece of `size` bytes, whose first `have` are in `bytes` already. */
static cl_int read_and_unpack(FILE *stream, uint8_t *bytes, size_t have, size_t size,
                              Malicl__CaptureFile **piece) {
    if (fread(bytes + have, 1, size - have, stream) != size - have)
        return read_failure(stream);

    /* Checked first, so that the parser never sees damaged bytes. */
    const size_t field_size = size - CHECKSUM_FIELD_SIZE;
    const uint8_t *stored = bytes + field_size;
    const uLong checksum = crc32_z(0, bytes, field_size);
    bool intact = stored[0] == CHECKSUM_TAG;
    for (unsigned i = 0; i < 4; i++)
        intact = intact && stored[1 + i] == (uint8_t)(checksum >> (8 * i));
    if (!intact)
        return MCL_FAIL_DAMAGED("a checksum is wrong at byte %lld",
                                (long long)ftello(stream) - CHECKSUM_FIELD_SIZE);

    *piece = malicl__capture_file__unpack(NULL, size, bytes);
    return *piece ? CL_SUCCESS : MCL_FAIL_DAMAGED("a message does not parse");
}

cl_int mcl_stream_read_piece(mcl_scope *scope, FILE *stream, Malicl__CaptureFile **piece) {
    uint8_t prefix[2 * MAX_VARINT_SIZE];
    size_t prefix_size = 0;
    uint64_t tag, length;
    *piece = NULL;
    MCL_TRY(read_varint(stream, prefix, &prefix_size, &tag));
    MCL_TRY(read_varint(stream, prefix, &prefix_size, &length));
    if ((tag & 7) != PROTOBUF_C_WIRE_TYPE_LENGTH_PREFIXED || length > MAX_PIECE_SIZE)
        return MCL_FAIL_DAMAGED("no message starts at byte %lld",
                                (long long)ftello(stream) - (long long)prefix_size);

    const size_t size = prefix_size + (size_t)length + CHECKSUM_FIELD_SIZE;
    uint8_t *bytes = malloc(size);
    if (!bytes)
        return MCL_FAIL(CL_OUT_OF_HOST_MEMORY, "out of host memory");
    memcpy(bytes, prefix, prefix_size);
    const cl_int status = read_and_unpack(stream, bytes, prefix_size, size, piece);
    free(bytes);
    MCL_TRY(status);
    return mcl_scope_own(scope, *piece, release_piece);
}

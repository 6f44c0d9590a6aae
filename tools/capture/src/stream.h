/* A capture as a stream of pieces, each one field of malicl.CaptureFile with its checksum. */
#ifndef MALICL_CAPTURE_STREAM_H
#define MALICL_CAPTURE_STREAM_H

#include "capture.pb-c.h"

#include <malicl/capture.h>

enum {
    MCL_CHUNK_SIZE = 1 << 20
};

/* Stream errors are left for mcl_file_replace to find. */
void mcl_stream_write_header(FILE *stream);
void mcl_stream_write_piece(FILE *stream, const Malicl__CaptureFile *piece);

/* The messages of these two do not name the file. */
cl_int mcl_stream_read_header(FILE *stream);

/* `scope` owns the piece, whose one checksum has been verified. */
cl_int mcl_stream_read_piece(mcl_scope *scope, FILE *stream, Malicl__CaptureFile **piece);

#define MCL_FAIL_DAMAGED(...) MCL_FAIL(MCL_ERROR_BAD_DATA, "the capture is damaged: " __VA_ARGS__)

#endif

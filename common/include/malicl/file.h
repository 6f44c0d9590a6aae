/* Reading a whole file, and replacing one so that a failure loses nothing. */
#ifndef MALICL_FILE_H
#define MALICL_FILE_H

#include "base.h"
#include "scope.h"

#include <stdio.h>

MCL_BEGIN_DECLS

/* Reads a file or a pipe into memory that `scope` owns, with a NUL after the last byte.
 * More than `limit` bytes is MCL_ERROR_TOO_LARGE. `size` may be NULL. */
cl_int mcl_file_read(mcl_scope *scope, const char *path, size_t limit, char **data, size_t *size);

/* Creates a folder and any missing parents. One that exists already is no error. */
cl_int mcl_folder_create(const char *path);

/* Writes a file's contents. It need not check its writes: stream errors are caught after it. */
typedef cl_int (*mcl_write_fn)(FILE *stream, void *user);

/* Has `write` fill a temporary file beside `path`, and renames that over `path` once it is whole
 * and on disk. After a failure `path` is as it was. A link is followed, an old file's permissions
 * are kept, and a device or a pipe is written directly. */
cl_int mcl_file_replace(const char *path, mcl_write_fn write, void *user);

MCL_END_DECLS

#endif

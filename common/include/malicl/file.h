/* Reading a whole file, and replacing one so that a failure loses nothing. */
#ifndef MALICL_FILE_H
#define MALICL_FILE_H

#include "base.h"
#include "scope.h"

#include <stdio.h>

MCL_BEGIN_DECLS

/* Reads a whole file or pipe into memory that `scope` owns, and puts a NUL after the last byte. If
 * there are more than `limit` bytes, the call returns MCL_ERROR_TOO_LARGE. `size` may be NULL. */
cl_int mcl_file_read(mcl_scope *scope, const char *path, size_t limit, char **data, size_t *size);

/* Advises Linux to use huge pages for new memory that you are about to fill. For a large file,
 * faults on small pages cost more than the read. It returns `memory`, which may be NULL. */
void *mcl_prefer_huge_pages(void *memory, size_t size);

/* Creates a folder and any missing parents. It is not an error if the folder exists. */
cl_int mcl_folder_create(const char *path);

/* A function of yours that writes a file's contents. It need not check each write, because the
 * library checks the stream afterwards. */
typedef cl_int (*mcl_write_fn)(FILE *stream, void *user);

/* Calls `write` to fill a temporary file beside `path`, and renames that file over `path` once it
 * is whole and on disk. If anything fails, `path` stays as it was. A symbolic link is followed, and
 * an old file's permissions are kept. If `path` is a device or a pipe, it is written directly. */
cl_int mcl_file_replace(const char *path, mcl_write_fn write, void *user);

MCL_END_DECLS

#endif

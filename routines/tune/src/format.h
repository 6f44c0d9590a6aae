/* The text of a tuning file. */
#ifndef MALICL_TUNE_FORMAT_H
#define MALICL_TUNE_FORMAT_H

#include <malicl/tuning_file.h>

typedef struct tuning_contents {
    const mcl_device_info *device;
    char *text; /* the file's bytes, also if they cannot be used */
    size_t size;
    unsigned version;
    mcl_tuning_entry *entries;
    size_t count;
    size_t bad_line; /* the first that is no entry, comment or heading, or 0 */
} tuning_contents;

/* Reads the file for `contents->device`, into memory that `scope` owns. It leaves the message
 * that mcl_tuning_read describes. */
cl_int mcl_tuning_load(mcl_scope *scope, const char *path, tuning_contents *contents);

typedef struct tuning_change {
    const mcl_device_info *device;
    const char *text; /* of a file that has loaded, or NULL to start a new one */
    unsigned version;
    const mcl_tuning_entry *entry;
} tuning_change;

/* An mcl_write_fn for a tuning_change. It writes the text with the entry in it, and every other
 * line as it was. */
cl_int mcl_tuning_write(FILE *stream, void *change);

/* Fails if the entry would not read back as it is. */
cl_int mcl_tuning_entry_check(const mcl_tuning_entry *entry);

bool mcl_tuning_same_key(const mcl_tuning_entry *a, const mcl_tuning_entry *b);

#endif

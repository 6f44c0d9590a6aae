/* The text of a tuning file. */
#ifndef MALICL_TUNE_FORMAT_H
#define MALICL_TUNE_FORMAT_H

#include <malicl/tuning_file.h>

typedef struct tuning_contents {
    const mcl_device_info *device;
    mcl_tuning_entry *entries; /* after parsing, with room for one more */
    size_t count;
} tuning_contents;

/* Cuts `text` up in place. The entries point into it. */
cl_int mcl_tuning_parse(mcl_scope *scope, char *text, tuning_contents *contents);

/* An mcl_write_fn for a tuning_contents. */
cl_int mcl_tuning_write(FILE *stream, void *contents);

/* Fails if the entry would not read back as it is. */
cl_int mcl_tuning_entry_check(const mcl_tuning_entry *entry);

bool mcl_tuning_same_key(const mcl_tuning_entry *a, const mcl_tuning_entry *b);

#endif

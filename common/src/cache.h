/* The on-disk cache of compiled programs. It only ever saves time: whatever goes wrong in here,
 * the caller compiles from source and carries on. */
#ifndef MALICL_CACHE_H
#define MALICL_CACHE_H

#include "internal.h"

/* The entries of every release start with this, and then their format's version. */
#define MCL_CACHE_HEADING "malicl program cache "

typedef struct mcl_cache_entry {
    const char *key; /* everything that the binary depends on; NULL if it is not cached */
    uint64_t name;   /* of its file */
} mcl_cache_entry;

/* Sets the runtime's folders and limit, from `desc` and the environment. */
cl_int mcl_cache_open(mcl_runtime *rt, const mcl_runtime_desc *desc);

/* Where a program belongs. The key is owned by the runtime. */
mcl_cache_entry mcl_cache_locate(mcl_runtime *rt, const char *source, const char *options);

/* The built program, which the caller owns, or NULL if the entry is missing or unusable. */
cl_program mcl_cache_load(mcl_runtime *rt, const mcl_cache_entry *entry, const char *options);

void mcl_cache_store(mcl_runtime *rt, const mcl_cache_entry *entry, cl_program program);

/* Deletes the least recently used entries until the rest fit `limit`. */
void mcl_cache_trim(const char *folder, const char *newest_path, uint64_t limit);

#endif

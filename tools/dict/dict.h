/* A hash table from byte strings to values of one size. Values never move. */
#ifndef MALICL_DICT_H
#define MALICL_DICT_H

#include <stddef.h>
#include <stdint.h>

/* Start from {.value_size = sizeof(T)}. */
typedef struct mcl_dict {
    size_t value_size, count, bucket_count;
    struct mcl_dict_node **buckets;
} mcl_dict;

/* The value, or NULL if there is none. */
void *mcl_dict_find(const mcl_dict *dict, const void *key, size_t size);

/* The value, which is added as zeros if there is none. NULL when memory runs out. */
void *mcl_dict_get(mcl_dict *dict, const void *key, size_t size);

/* The table's copy of the value's key, with a NUL after it. */
const void *mcl_dict_key(const mcl_dict *dict, const void *value);

/* The first value after NULL, and NULL after the last. The order is arbitrary. */
void *mcl_dict_next(const mcl_dict *dict, const void *value);

void mcl_dict_remove(mcl_dict *dict, void *value);
void mcl_dict_clear(mcl_dict *dict);

/* Folds `size` bytes into `hash`. */
uint64_t mcl_dict_hash(uint64_t hash, const void *data, size_t size);

#endif

#include "dict.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

typedef struct mcl_dict_node {
    struct mcl_dict_node *next;
    uint32_t hash, key_size;
    uint64_t value[]; /* then the key */
} node;

static node *node_of(const void *value) {
    return (node *)((char *)value - offsetof(node, value));
}

static node **bucket_of(const mcl_dict *dict, uint32_t hash) {
    return &dict->buckets[hash & (dict->bucket_count - 1)];
}

static uint64_t mix(uint64_t hash, uint64_t word) {
    hash = (hash ^ word) * 0x9e3779b97f4a7c15u;
    return hash ^ hash >> 32;
}

uint64_t mcl_dict_hash(uint64_t hash, const void *data, size_t size) {
    const unsigned char *bytes = data;
    uint64_t word;
    hash = mix(hash, size);
    for (; size >= sizeof word; size -= sizeof word, bytes += sizeof word) {
        memcpy(&word, bytes, sizeof word);
        hash = mix(hash, word);
    }
    for (word = 0; size > 0; size--)
        word = word << 8 | bytes[size - 1];
    return mix(hash, word);
}

const void *mcl_dict_key(const mcl_dict *dict, const void *value) {
    return (const char *)value + dict->value_size;
}

void *mcl_dict_find(const mcl_dict *dict, const void *key, size_t size) {
    if (dict->count == 0)
        return NULL;
    const uint32_t hash = (uint32_t)mcl_dict_hash(0, key, size);
    for (node *at = *bucket_of(dict, hash); at; at = at->next)
        if (at->hash == hash && at->key_size == size &&
            memcmp(mcl_dict_key(dict, at->value), key, size) == 0)
            return at->value;
    return NULL;
}

static void insert(mcl_dict *dict, node *added) {
    node **bucket = bucket_of(dict, added->hash);
    added->next = *bucket;
    *bucket = added;
}

static bool grow(mcl_dict *dict) {
    const mcl_dict old = *dict;
    /* This cannot overflow: there are as many nodes as buckets, and each is larger. */
    const size_t count = old.bucket_count ? 2 * old.bucket_count : 16;
    node **buckets = calloc(count, sizeof *buckets);
    if (!buckets)
        return false;
    dict->buckets = buckets;
    dict->bucket_count = count;
    for (size_t i = 0; i < old.bucket_count; i++)
        for (node *at = old.buckets[i], *next; at; at = next) {
            next = at->next;
            insert(dict, at);
        }
    free(old.buckets);
    return true;
}

void *mcl_dict_get(mcl_dict *dict, const void *key, size_t size) {
    void *value = mcl_dict_find(dict, key, size);
    if (value || (dict->count == dict->bucket_count && !grow(dict)))
        return value;
    node *added = calloc(1, sizeof *added + dict->value_size + size + 1);
    if (!added)
        return NULL;
    added->hash = (uint32_t)mcl_dict_hash(0, key, size);
    added->key_size = (uint32_t)size;
    memcpy((char *)added->value + dict->value_size, key, size);
    insert(dict, added);
    dict->count++;
    return added->value;
}

void *mcl_dict_next(const mcl_dict *dict, const void *value) {
    node *next = value ? node_of(value)->next : NULL;
    size_t i = value ? (size_t)(bucket_of(dict, node_of(value)->hash) - dict->buckets) + 1 : 0;
    while (!next && i < dict->bucket_count)
        next = dict->buckets[i++];
    return next ? next->value : NULL;
}

void mcl_dict_remove(mcl_dict *dict, void *value) {
    node *removed = node_of(value), **link = bucket_of(dict, removed->hash);
    while (*link != removed)
        link = &(*link)->next;
    *link = removed->next;
    dict->count--;
    free(removed);
}

void mcl_dict_clear(mcl_dict *dict) {
    for (size_t i = 0; i < dict->bucket_count; i++)
        for (node *at = dict->buckets[i], *next; at; at = next) {
            next = at->next;
            free(at);
        }
    free(dict->buckets);
    *dict = (mcl_dict){.value_size = dict->value_size};
}

#include "driver.h"

#include <sys/mman.h>

/* Past this, memory is left untouched, so that a test of the size limits stays cheap. */
#define MOST_POISONED ((size_t)64 << 20)

block *block_wrap(void *data, size_t size, bool mapped) {
    block *memory = allocate(sizeof *memory);
    *memory = (block){1, data, size, mapped ? BLOCK_MAPPED : BLOCK_BORROWED};
    return memory;
}

block *block_create(size_t size) {
    void *data;
    if (posix_memalign(&data, BASE_ALIGNMENT, size) != 0)
        return NULL;
    memset(data, FAKE_MALI_POISON, mcl_size_min(size, MOST_POISONED));
    block *memory = block_wrap(data, size, false);
    memory->source = BLOCK_HEAP;
    return memory;
}

block *block_hold(block *memory) {
    if (memory)
        memory->users++;
    return memory;
}

void block_drop(block *memory) {
    if (!memory || --memory->users > 0)
        return;
    if (memory->source == BLOCK_HEAP)
        free(memory->data);
    else if (memory->source == BLOCK_MAPPED)
        munmap(memory->data, memory->size);
    free(memory);
}

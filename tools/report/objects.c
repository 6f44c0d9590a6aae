/* An enqueue's record can come after the release of its event, and threads can overtake each other.
 * So a count may be negative for a while. */
#include "objects.h"

#include <string.h>

static const struct object_kind {
    const char *release, *noun;
    const char *made_by[6]; /* parts of the names of the calls that make one */
} kinds[] = {
    {"Event", "event", {"clEnqueue", "Event"}},
    {"CommandBufferKHR", "command buffer", {"CommandBuffer"}},
    {"MemObject", "memory object", {"Buffer", "Image", "Import", "Pipe", "Texture", "Renderb"}},
    {"Kernel", "kernel", {"CreateKernel", "CloneKernel"}},
    {"Program", "program", {"Program"}},
    {"CommandQueue", "queue", {"CommandQueue"}},
    {"Context", "context", {"Context"}},
    {"Sampler", "sampler", {"Sampler"}},
    {"SVM", "SVM allocation", {"SVMAlloc"}},
};

typedef struct object_key {
    uint64_t kind, process, handle;
} object_key;

typedef struct totals {
    uint64_t allocated, imported;
} totals;

object_table object_table_start(void) {
    return (object_table){{.value_size = sizeof(object)}, .totals.value_size = sizeof(totals)};
}

void object_table_free(object_table *table) {
    mcl_dict_clear(&table->alive);
    mcl_dict_clear(&table->totals);
}

static const char *after(const char *text, const char *start) {
    const size_t size = strlen(start);
    return strncmp(text, start, size) == 0 ? text + size : NULL;
}

/* The index of the kind that the call makes, retains or releases; past the table if none. */
static size_t kind_of(const char *name, const char *counted) {
    size_t kind = 0;
    for (; kind < MCL_COUNT(kinds); kind++) {
        const struct object_kind *row = &kinds[kind];
        if (counted && strcmp(counted, row->release) == 0)
            return kind;
        for (size_t i = 0; !counted && i < MCL_COUNT(row->made_by) && row->made_by[i]; i++)
            if (strstr(name, row->made_by[i]))
                return kind;
    }
    return kind;
}

/* Older traces do not give a view's parent. */
bool is_allocation(const mcl_trace_record *record) {
    return record->is_memory && !record->is_transfer && record->call.created &&
           !record->memory.parent && strcmp(record->call.name, "clCreateSubBuffer") != 0;
}

static object *find(object_table *table, object_key key, uint64_t handle) {
    key.handle = handle;
    return handle ? mcl_dict_find(&table->alive, &key, sizeof key) : NULL;
}

/* A buffer lives on until its sub-buffers and images have gone too. */
static void drop_if_unused(object_table *table, object_key key, object *held) {
    while (held && held->references == 0 && held->views <= 0) {
        const object gone = *held;
        mcl_dict_remove(&table->alive, held);
        if (gone.total)
            *gone.total -= gone.size;
        held = find(table, key, gone.parent);
        if (held)
            held->views--;
    }
}

static cl_int add_memory(object_table *table, object_key key, object *held,
                         const mcl_trace_record *record) {
    totals *now = mcl_dict_get(&table->totals, &key.process, sizeof key.process);
    if (!now)
        return FAIL_NO_MEMORY();
    if (held->total) /* the driver has reused the handle, and its release is still to be read */
        *held->total -= held->size;
    held->size = record->memory.size;
    held->parent = record->memory.parent;
    held->total = NULL;
    if (is_allocation(record)) {
        held->total = record->is_import ? &now->imported : &now->allocated;
        *held->total += held->size;
    }
    object *parent = find(table, key, held->parent);
    if (parent)
        parent->views++;
    table->peak_bytes = now->allocated > table->peak_bytes ? now->allocated : table->peak_bytes;
    table->peak_imported =
        now->imported > table->peak_imported ? now->imported : table->peak_imported;
    return CL_SUCCESS;
}

cl_int object_table_add(object_table *table, const mcl_trace_record *record) {
    const mcl_trace_call *call = &record->call;
    const char *released = after(call->name, "clSVMFree") ? "SVM" : after(call->name, "clRelease");
    const char *counted = released ? released : after(call->name, "clRetain");
    const uint64_t handle = counted ? call->object : call->created;
    if (!handle || (counted && call->failed))
        return CL_SUCCESS;
    const object_key key = {kind_of(call->name, counted), record->process, handle};
    if (key.kind == MCL_COUNT(kinds))
        return CL_SUCCESS;
    object *held = mcl_dict_get(&table->alive, &key, sizeof key);
    if (!held)
        return FAIL_NO_MEMORY();
    held->noun = kinds[key.kind].noun;
    held->references += released ? -1 : 1;
    if (record->is_memory && !record->is_transfer)
        MCL_TRY(add_memory(table, key, held, record));
    drop_if_unused(table, key, held);
    return CL_SUCCESS;
}

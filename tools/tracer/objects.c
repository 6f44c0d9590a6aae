#include "objects.h"

#include "dict.h"
#include "json_writer.h"
#include "output.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

/* Viewers take a queue's track for a thread, so its number is past any thread's. */
#define FIRST_QUEUE_TRACK 1000000000u

typedef struct kernel_state {
    cl_device_id device;
    size_t size, name_size;
    char members[TRACE_NAME_SIZE + 160];
} kernel_state;

typedef struct label_state {
    char quoted[TRACE_NAME_SIZE];
} label_state;

typedef struct mapping_state {
    uint64_t bytes, count;
} mapping_state;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static mcl_dict devices = {.value_size = sizeof(bool)};
static mcl_dict queues = {.value_size = sizeof(queue_state)};
static mcl_dict kernels = {.value_size = sizeof(kernel_state)};
static mcl_dict labels = {.value_size = sizeof(label_state)};
static mcl_dict mappings = {.value_size = sizeof(mapping_state)};
static queue_state *_Atomic newest_queue;
static uint64_t queue_count;

static void take_lock(void) {
    pthread_mutex_lock(&lock);
}

static void drop_lock(void) {
    pthread_mutex_unlock(&lock);
}

static void start_child(void) {
    mcl_dict_clear(&devices); /* each process describes its own */
    drop_lock();
}

void objects_start(void) {
    pthread_atfork(take_lock, drop_lock, start_child);
}

static void query_device_name(cl_device_id device, char name[TRACE_NAME_SIZE]) {
    memset(name, 0, TRACE_NAME_SIZE);
    layer_next.clGetDeviceInfo(device, CL_DEVICE_NAME, TRACE_NAME_SIZE - 1, name, NULL);
}

static void describe_device(cl_device_id device) {
    take_lock();
    const bool known = mcl_dict_find(&devices, &device, sizeof device);
    drop_lock();
    if (known)
        return;

    char name[TRACE_NAME_SIZE], platform_name[TRACE_NAME_SIZE] = "";
    cl_platform_id platform = NULL;
    cl_device_type type = 0;
    cl_uint units = 0, unified = CL_FALSE, local_type = CL_LOCAL;
    query_device_name(device, name);
    layer_next.clGetDeviceInfo(device, CL_DEVICE_TYPE, sizeof type, &type, NULL);
    layer_next.clGetDeviceInfo(device, CL_DEVICE_MAX_COMPUTE_UNITS, sizeof units, &units, NULL);
    layer_next.clGetDeviceInfo(device, CL_DEVICE_HOST_UNIFIED_MEMORY, sizeof unified, &unified,
                               NULL);
    layer_next.clGetDeviceInfo(device, CL_DEVICE_LOCAL_MEM_TYPE, sizeof local_type, &local_type,
                               NULL);
    if (!layer_next.clGetDeviceInfo(device, CL_DEVICE_PLATFORM, sizeof platform, &platform, NULL))
        layer_next.clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof platform_name - 1,
                                     platform_name, NULL);
    line out;
    output_begin(&out, 'M', 0);
    line_text(&out, ",\"name\":\"malicl_device\",\"args\":{\"device_name\":");
    line_quote(&out, name);
    LINE_PUT(&out, handle, "device", device);
    LINE_PUT(&out, digits, "device_type", type);
    LINE_PUT(&out, digits, "compute_units", units);
    LINE_PUT(&out, text, "unified_memory", unified ? "true" : "false");
    LINE_PUT(&out, text, "dedicated_local_memory", local_type == CL_LOCAL ? "true" : "false");
    LINE_PUT(&out, quote, "platform_name", platform_name);
    output_end(&out);
    take_lock();
    mcl_dict_get(&devices, &device, sizeof device);
    drop_lock();
}

void context_put_device(line *out, cl_context context) {
    cl_device_id list[64] = {0};
    if (layer_next.clGetContextInfo(context, CL_CONTEXT_DEVICES, sizeof list, list, NULL) !=
        CL_SUCCESS)
        return;
    describe_device(list[0]);
    LINE_PUT(out, handle, "device", list[0]);
}

queue_state *queue_add(cl_command_queue queue) {
    cl_device_id device;
    cl_command_queue_properties properties;
    if (layer_next.clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof device, &device, NULL) ||
        layer_next.clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof properties, &properties,
                                         NULL))
        return NULL;
    char name[TRACE_NAME_SIZE];
    describe_device(device);
    query_device_name(device, name);

    line out = {0};
    take_lock();
    const uint64_t index = queue_count++;
    queue_state *state = mcl_dict_get(&queues, &queue, sizeof queue);
    if (state) {
        LINE_PUT(&out, handle, "queue", queue);
        LINE_PUT(&out, digits, "queue_index", index);
        LINE_PUT(&out, handle, "device", device);
        LINE_PUT(&out, quote, "device_name", name);
        if (!(properties & CL_QUEUE_PROFILING_ENABLE))
            LINE_PUT(&out, text, "no_profiling", "true");
        memcpy(state->members, out.text, out.size + 1);
        state->device = device;
        state->out_of_order = properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE;
        state->profiled = properties & CL_QUEUE_PROFILING_ENABLE;
        state->profiling_hidden = false;
        const bool listed = state->track != 0;
        state->track = FIRST_QUEUE_TRACK + index;
        if (!listed)
            state->older = atomic_load(&newest_queue);
        if (!listed)
            atomic_store(&newest_queue, state);
    }
    drop_lock();
    snprintf(out.text, sizeof out.text, "queue %llu: %s", (unsigned long long)index, name);
    output_name_track(FIRST_QUEUE_TRACK + index, out.text);
    return state;
}

queue_state *queue_find(cl_command_queue queue) {
    take_lock();
    queue_state *state = mcl_dict_find(&queues, &queue, sizeof queue);
    drop_lock();
    return state;
}

queue_state *queue_get(cl_command_queue queue) {
    queue_state *state = queue_find(queue);
    return state ? state : queue_add(queue);
}

queue_state *queue_newest(void) {
    return atomic_load(&newest_queue);
}

static size_t query_kernel(line *out, cl_kernel kernel, cl_device_id device) {
    size_t size = 0, multiple = 0;
    cl_ulong local_memory = 0;
    layer_next.clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, 0, NULL, &size);
    char *name = calloc(size + 1, 1);
    if (name)
        layer_next.clGetKernelInfo(kernel, CL_KERNEL_FUNCTION_NAME, size, name, NULL);
    layer_next.clGetKernelWorkGroupInfo(kernel, device, CL_KERNEL_LOCAL_MEM_SIZE,
                                        sizeof local_memory, &local_memory, NULL);
    layer_next.clGetKernelWorkGroupInfo(kernel, device,
                                        CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE,
                                        sizeof multiple, &multiple, NULL);
    const size_t start = out->size;
    line_quote(out, name ? name : "");
    const size_t name_size = out->size - start;
    line_text(out, ",\"args\":{\"kernel\":");
    line_handle(out, kernel);
    LINE_PUT(out, digits, "local_memory", local_memory);
    LINE_PUT(out, digits, "group_multiple", multiple);
    free(name);
    return name_size;
}

size_t kernel_put(line *out, cl_kernel kernel, cl_device_id device) {
    const size_t start = out->size;
    take_lock();
    kernel_state *state = mcl_dict_find(&kernels, &kernel, sizeof kernel);
    size_t name_size = state && state->device == device ? state->name_size : 0;
    if (name_size)
        line_bytes(out, state->members, state->size);
    drop_lock();
    if (name_size)
        return name_size;

    name_size = query_kernel(out, kernel, device);
    take_lock();
    state = mcl_dict_get(&kernels, &kernel, sizeof kernel);
    if (state) {
        state->device = device;
        state->size = out->size - start;
        state->name_size = name_size;
        memcpy(state->members, out->text + start, state->size);
    }
    drop_lock();
    return name_size;
}

void kernel_forget(cl_kernel kernel) {
    take_lock();
    kernel_state *state = mcl_dict_find(&kernels, &kernel, sizeof kernel);
    if (state)
        mcl_dict_remove(&kernels, state);
    drop_lock();
}

void label_set(cl_kernel kernel, const char *label) {
    const bool keep = label && *label;
    take_lock();
    label_state *state = keep ? mcl_dict_get(&labels, &kernel, sizeof kernel)
                              : mcl_dict_find(&labels, &kernel, sizeof kernel);
    if (state && keep)
        json_quote(state->quoted, sizeof state->quoted, label);
    else if (state)
        mcl_dict_remove(&labels, state);
    drop_lock();
}

bool label_put(line *out, cl_kernel kernel) {
    take_lock();
    const label_state *state = mcl_dict_find(&labels, &kernel, sizeof kernel);
    if (state)
        line_text(out, state->quoted);
    drop_lock();
    return state != NULL;
}

void mapping_add(const void *mem, const void *pointer, uint64_t bytes) {
    const void *key[] = {mem, pointer};
    take_lock();
    mapping_state *state = mcl_dict_get(&mappings, key, sizeof key);
    if (state)
        *state = (mapping_state){bytes, state->count + 1};
    drop_lock();
}

uint64_t mapping_take(const void *mem, const void *pointer) {
    const void *key[] = {mem, pointer};
    take_lock();
    mapping_state *state = mcl_dict_find(&mappings, key, sizeof key);
    const uint64_t bytes = state ? state->bytes : 0;
    if (state && --state->count == 0)
        mcl_dict_remove(&mappings, state);
    drop_lock();
    return bytes;
}

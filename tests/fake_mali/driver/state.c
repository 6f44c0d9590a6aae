/* Settings from the environment, the counts, the chosen failure, and the report at exit. */
#include "driver.h"

#include <execinfo.h>
#include <pthread.h>

fake_mali_state fake_mali_driver_state;
static FILE *call_log;
static pthread_mutex_t mutex = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;

void lock(void) {
    pthread_mutex_lock(&mutex);
}

void unlock(void) {
    pthread_mutex_unlock(&mutex);
}

void *allocate(size_t size) {
    void *memory = calloc(1, size);
    if (!memory)
        abort();
    return memory;
}

static const char *text_setting(const char *name) {
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

static long number_setting(const char *name) {
    const char *value = text_setting(name);
    return value ? strtol(value, NULL, 0) : 0;
}

__attribute__((constructor)) static void read_settings(void) {
    STATE.profile = text_setting("FAKE_MALI_PROFILE");
    STATE.startup = text_setting("FAKE_MALI_STARTUP");
    STATE.device_name = text_setting("FAKE_MALI_DEVICE_NAME");
    STATE.device_version = text_setting("FAKE_MALI_DEVICE_VERSION");
    STATE.driver_version = text_setting("FAKE_MALI_DRIVER_VERSION");
    STATE.extensions = text_setting("FAKE_MALI_EXTENSIONS");
    STATE.group_limit = (size_t)number_setting("FAKE_MALI_GROUP_LIMIT");
    STATE.import_version = (cl_uint)number_setting("FAKE_MALI_IMPORT_VERSION");
    STATE.discrete = number_setting("FAKE_MALI_DISCRETE");
    STATE.no_images = number_setting("FAKE_MALI_NO_IMAGES");
    STATE.no_profiling = number_setting("FAKE_MALI_NO_PROFILING");
    STATE.emulates_dot = number_setting("FAKE_MALI_EMULATES_DOT");
    STATE.fail_call = (size_t)number_setting("FAKE_MALI_FAIL_CALL");
    STATE.fail_name = text_setting("FAKE_MALI_FAIL_NAME");
    STATE.fail_status = (cl_int)number_setting("FAKE_MALI_FAIL_STATUS");
    const char *log_path = text_setting("FAKE_MALI_CALL_LOG");
    call_log = log_path ? fopen(log_path, "we") : NULL;
}

__attribute__((destructor)) static void write_report(void) {
    const char *path = text_setting("FAKE_MALI_REPORT");
    FILE *stream = path ? fopen(path, "we") : NULL;
    if (!stream)
        return;
#define FIELD(name) fprintf(stream, "\"" #name "\": %zu, ", STATE.name)
    fputs("{", stream);
    FIELD(calls), FIELD(live_objects), FIELD(open_maps), FIELD(misuses);
    FIELD(copy_calls), FIELD(copied_bytes), FIELD(imports);
    FIELD(source_builds), FIELD(binary_builds), FIELD(late_compiles);
    FIELD(launches), FIELD(refused_launches), FIELD(flushes);
    fprintf(stream, "\"batch_size\": %u, \"batch_modifier\": %d, \"failed_call\": \"%s\"}\n",
            STATE.last_launch.batch_size, STATE.last_launch.batch_modifier,
            STATE.failed_call ? STATE.failed_call : "");
    fclose(stream);
}

/* A line a call: its name, and the return addresses that led to it. */
static void log_call(const char *function) {
    void *frames[64];
    const int depth = backtrace(frames, MCL_COUNT(frames));
    fputs(function, call_log);
    for (int i = 0; i < depth; i++)
        fprintf(call_log, " %p", frames[i]);
    fputc('\n', call_log);
}

static bool is_chosen(const char *function) {
    STATE.calls++;
    if (!STATE.fail_name)
        return STATE.calls == STATE.fail_call;
    if (strcmp(function, STATE.fail_name) != 0)
        return false;
    return ++STATE.named_calls == STATE.fail_call || STATE.fail_call == 0;
}

cl_int enter(const char *function, cl_uint since) {
    lock();
    if (call_log)
        log_call(function);
    const bool chosen = is_chosen(function);
    if (chosen)
        STATE.failed_call = function;
    unlock();
    if (chosen)
        return STATE.fail_status ? STATE.fail_status : CL_OUT_OF_HOST_MEMORY;
    if (starts_with_fault("stub"))
        return CL_OUT_OF_RESOURCES;
    if (since > current_profile()->version) {
        misuse(function); /* a real driver has no such entry, and the loader jumps to NULL */
        return CL_INVALID_OPERATION;
    }
    return CL_SUCCESS;
}

void misuse(const char *what) {
    COUNT(misuses, 1);
    fprintf(stderr, "fake Mali: not allowed: %s\n", what);
}

cl_int check_unless_mesa(bool condition, cl_int status) {
    if (condition)
        return CL_SUCCESS;
    if (!current_profile()->mesa)
        return status;
    misuse(status == CL_INVALID_WORK_GROUP_SIZE ? "a work-group past the device's limit"
                                                : "a misaligned sub-buffer");
    return CL_SUCCESS;
}

void count_copy(size_t bytes) {
    COUNT(copy_calls, 1);
    COUNT(copied_bytes, bytes);
}

cl_int reply(const void *data, size_t data_size, size_t size, void *value, size_t *size_ret) {
    REQUIRE(!value || size >= data_size, CL_INVALID_VALUE);
    if (value && data_size)
        memcpy(value, data, data_size);
    if (size_ret)
        *size_ret = data_size;
    return CL_SUCCESS;
}

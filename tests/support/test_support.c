#include "test_support.h"

#include <ftw.h>
#include <unistd.h>

void test_fail(const char *file, int line, const char *format, ...) {
    va_list args;
    va_start(args, format);
    vprint_error(format, args);
    va_end(args);
    print_error("\n");
    _fail(file, line);
    abort();
}

static bool skipped;

void test_skip(const char *file, int line) {
    skipped = true;
    _skip(file, line);
    abort();
}

int test_exit_status(int failures) {
    return failures ? EXIT_FAILURE : skipped ? 77 : EXIT_SUCCESS;
}

int test_runtime_setup(void **state) {
    mcl_runtime *rt;
    assert_ok(mcl_runtime_create(NULL, &rt));
    *state = rt;
    return 0;
}

int test_runtime_teardown(void **state) {
    mcl_runtime_destroy(*state);
    return 0;
}

static void finish_and_destroy(void *rt) {
    cl_command_queue queue = ((mcl_runtime *)rt)->queue;
    mcl_runtime_destroy(rt);
    clFinish(queue);
    clReleaseCommandQueue(queue);
}

mcl_runtime *test_second_queue(const mcl_runtime *rt, cl_command_queue_properties properties) {
    mcl_runtime *second;
    cl_command_queue queue = clCreateCommandQueue(rt->context, rt->device.id, properties, NULL);
    assert_non_null(queue);
    assert_ok(mcl_runtime_create(&(mcl_runtime_desc){.queue = queue}, &second));
    assert_ok(mcl_scope_own(rt->scope, second, finish_and_destroy));
    return second;
}

/* NVIDIA's driver hangs at the context's end if a user event is still pending. */
static void release_gate(void *gate) {
    if (mcl_event_status(gate) > CL_COMPLETE)
        clSetUserEventStatus(gate, -1);
    clReleaseEvent(gate);
}

cl_event test_gate(const mcl_runtime *rt) {
    cl_event gate = clCreateUserEvent(rt->context, NULL);
    assert_non_null(gate);
    assert_ok(mcl_scope_own(rt->scope, gate, release_gate));
    return gate;
}

bool test_is_oclgrind(const mcl_runtime *rt) {
    return strstr(rt->device.name, "Oclgrind") != NULL;
}

void test_skip_unless_commands_overtake(mcl_runtime *rt) {
    cl_event gate = clCreateUserEvent(rt->context, NULL), later;
    cl_mem buffers[2];
    for (size_t i = 0; i < MCL_COUNT(buffers); i++)
        assert_ok(mcl_buffer_create(rt, &(mcl_buffer_desc){.size = 4}, &buffers[i]));
    assert_ok(clEnqueueFillBuffer(rt->queue, buffers[0], "x", 1, 0, 4, 1, &gate, NULL));
    assert_ok(clEnqueueFillBuffer(rt->queue, buffers[1], "x", 1, 0, 4, 0, NULL, &later));
    assert_ok(clFlush(rt->queue));
    const double deadline = mcl_clock_ms() + 5000;
    while (mcl_event_status(later) > CL_COMPLETE && mcl_clock_ms() < deadline)
        usleep(1000);
    const bool overtook = mcl_event_status(later) == CL_COMPLETE;
    assert_ok(clSetUserEventStatus(gate, CL_COMPLETE));
    assert_ok(clFinish(rt->queue));
    clReleaseEvent(gate);
    clReleaseEvent(later);
    if (!overtook) {
        print_message("this driver holds every command behind one that waits\n");
        skip();
    }
}

bool test_kernels_execute(void) {
    const char *shim = getenv("PAN_GPU_ID");
    return !shim || !*shim;
}

/* SplitMix64 */
uint32_t test_random(uint64_t *state) {
    uint64_t mixed = *state += UINT64_C(0x9e3779b97f4a7c15);
    mixed = (mixed ^ (mixed >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    mixed = (mixed ^ (mixed >> 27)) * UINT64_C(0x94d049bb133111eb);
    return (uint32_t)(mixed >> 32);
}

size_t test_random_between(uint64_t *state, size_t low, size_t high) {
    return low + test_random(state) % (high - low + 1);
}

static int remove_entry(const char *path, const struct stat *about, int kind, struct FTW *walk) {
    (void)about, (void)kind, (void)walk;
    return remove(path);
}

static void remove_folder(void *path) {
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    free(path);
}

const char *test_folder(mcl_scope *scope) {
    char *path = strdup("/tmp/malicl-test-XXXXXX");
    assert_that(path && mkdtemp(path), "cannot make a temporary folder");
    assert_ok(mcl_scope_own(scope, path, remove_folder));
    return path;
}

const char *test_path(mcl_scope *scope, const char *folder, const char *name) {
    char *path;
    assert_that(asprintf(&path, "%s/%s", folder, name) > 0, "out of memory");
    assert_ok(mcl_scope_own(scope, path, free));
    return path;
}

void test_write_file(const char *path, const void *data, size_t size) {
    FILE *stream = fopen(path, "wb");
    assert_that(stream, "cannot create %s", path);
    assert_int_equal(fwrite(data, 1, size, stream), size);
    assert_int_equal(fclose(stream), 0);
}

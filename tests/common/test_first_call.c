/* Threads whose first OpenCL call is mcl_runtime_create. A driver starts up once in a process, so
 * each round is a new process, and this one never calls OpenCL. */
#include "test_support.h"

#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    THREADS = 4,
    ROUNDS = 5
};

static pthread_barrier_t start;

static cl_int use(mcl_runtime *rt) {
    cl_mem buffer;
    mcl_mapping mapping;
    MCL_TRY(mcl_buffer_create(rt, &(mcl_buffer_desc){.size = 4, .data = "abc"}, &buffer));
    MCL_TRY(mcl_map(rt, buffer, CL_MAP_READ, &mapping));
    return strcmp(mapping.data, "abc") ? MCL_FAIL(MCL_ERROR_WRONG_RESULT, "wrong data") : 0;
}

static void *create_and_use(void *unused) {
    mcl_runtime *rt;
    pthread_barrier_wait(&start);
    if (mcl_runtime_create(NULL, &rt) != CL_SUCCESS || use(rt) != CL_SUCCESS) {
        fprintf(stderr, "%s\n", mcl_error_message());
        _exit(1);
    }
    mcl_runtime_destroy(rt);
    return unused;
}

static void race(void) {
    pthread_t threads[THREADS];
    pthread_barrier_init(&start, NULL, THREADS);
    for (size_t i = 0; i < THREADS; i++)
        if (pthread_create(&threads[i], NULL, create_and_use, NULL))
            _exit(2);
    for (size_t i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    _exit(0);
}

static void every_thread_gets_a_runtime(void **state) {
    (void)state;
    for (int round = 0; round < ROUNDS; round++) {
        int status;
        const pid_t child = fork();
        if (child == 0)
            race();
        assert_int_equal(waitpid(child, &status, 0), child);
        assert_int_equal(status, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_thread_gets_a_runtime)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}

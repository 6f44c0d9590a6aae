/* Threads race to create, release, report, fail and destroy deferred launches on one queue.
 * Each launch adds 1 to a counter of its own, so a lost or a doubled run shows. */
#include "fixture.h"

#include <pthread.h>
#include <stdio.h>

enum {
    THREADS = 4,
    ROUNDS = 40,
    EACH = 8, /* launches that a thread makes in a round */
    LAUNCHES = THREADS * EACH
};

typedef enum fate {
    RUNS,
    FAILS,
    IS_DESTROYED /* while its events complete: it runs once or not at all, and its event tells */
} fate;

typedef struct entry {
    fate fate;
    cl_event gates[THREADS]; /* each thread ends one */
    mcl_deferred_launch *launch;
    cl_event done;
} entry;

typedef struct race {
    cl_kernel tally;
    cl_mem counts;
    entry entries[LAUNCHES];
    pthread_barrier_t created;
} race;

typedef struct worker {
    race *race;
    size_t index;
    mcl_runtime *rt;
    pthread_t thread;
} worker;

/* cmocka's assertions are for the main thread only. */
static void require(cl_int status) {
    if (status != CL_SUCCESS) {
        fprintf(stderr, "%s: %s\n", mcl_error_name(status), mcl_error_message());
        abort();
    }
}

static void *work(void *argument) {
    const worker *w = argument;
    race *r = w->race;
    for (size_t i = w->index; i < LAUNCHES; i += THREADS) {
        entry *e = &r->entries[i];
        const mcl_launch_desc desc = {.global = {1}, .wait_list = e->gates, .wait_count = THREADS};
        require(mcl_deferred_launch_create(
            w->rt, r->tally, &desc, MCL_ARGS(mcl_arg_mem(r->counts), mcl_arg_uint((cl_uint)i)),
            &e->launch));
        e->done = mcl_deferred_launch_event(e->launch);
        require(clRetainEvent(e->done));
        require(mcl_scope_own_event(w->rt->scope, e->done));
    }
    pthread_barrier_wait(&r->created);
    for (size_t i = 0; i < LAUNCHES; i++) {
        const entry *e = &r->entries[i];
        const bool mine = i % THREADS == w->index;
        require(
            clSetUserEventStatus(e->gates[w->index], mine && e->fate == FAILS ? -1 : CL_COMPLETE));
        if (e->fate == IS_DESTROYED && mine)
            mcl_deferred_launch_destroy(e->launch);
        else if (e->fate != IS_DESTROYED && i % 3 != 0)
            require(mcl_deferred_launch_notify(e->launch, e->gates[w->index]));
    }
    for (size_t i = 0; i < LAUNCHES; i++) {
        const entry *e = &r->entries[i];
        mcl_event_times times;
        if (e->fate == RUNS)
            require(mcl_deferred_launch_profile(e->launch, &times));
        if (e->fate == RUNS && i == 0)
            require(mcl_recorded_launch_replay(mcl_deferred_launch_recording(e->launch), NULL));
    }
    return NULL;
}

static void run_round(mcl_runtime *rt, cl_kernel tally, uint64_t *seed) {
    race r = {.tally = tally, .counts = fixture_zeros(rt, LAUNCHES)};
    worker workers[THREADS];
    for (size_t i = 0; i < LAUNCHES; i++) {
        r.entries[i].fate = (fate)(test_random(seed) % 4 % 3);
        for (size_t t = 0; t < THREADS; t++)
            r.entries[i].gates[t] = test_gate(rt);
    }
    pthread_barrier_init(&r.created, NULL, THREADS);
    for (size_t t = 0; t < THREADS; t++) {
        workers[t] = (worker){.race = &r, .index = t};
        assert_ok(mcl_runtime_nest(rt, &workers[t].rt));
        assert_int_equal(pthread_create(&workers[t].thread, NULL, work, &workers[t]), 0);
    }
    for (size_t t = 0; t < THREADS; t++)
        pthread_join(workers[t].thread, NULL);
    pthread_barrier_destroy(&r.created);

    for (size_t i = 0; i < LAUNCHES; i++) {
        const entry *e = &r.entries[i];
        clWaitForEvents(1, &e->done); /* not every driver reports a failed user event here */
        const bool ran = fixture_status(e->done) == CL_COMPLETE;
        const cl_uint replays = e->fate == RUNS && i == 0 ? THREADS : 0;
        assert_true(e->fate == IS_DESTROYED || ran == (e->fate == RUNS));
        assert_int_equal(fixture_read(rt, r.counts, i), ran + replays);
    }
}

static void every_launch_runs_at_most_once_and_says_so(void **state) {
    cl_kernel tally = fixture_kernel(*state, "tally");
    uint64_t seed = 4;
    for (int i = 0; i < ROUNDS; i++) {
        mcl_runtime *round;
        assert_ok(mcl_runtime_nest(*state, &round));
        run_round(round, tally, &seed);
        mcl_runtime_destroy(round);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        device_test(every_launch_runs_at_most_once_and_says_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

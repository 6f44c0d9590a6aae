/* A net and its plans under several threads. */
#include "test_support.h"

#include "tiny_model.h"

#include <pthread.h>
#include <string.h>

typedef struct worker {
    mcl_runtime *rt;
    mcl_net *net;
    mcl_net_plan *plan;
    cl_int statuses[3];
    bool blames_the_net;
} worker;

static cl_int run_frames(const worker *w) {
    for (unsigned seed = 0; seed < 20; seed++) {
        MCL_TRY(tiny_fill(w->rt, mcl_net_plan_info_of(w->plan)->inputs[0].buffer, seed));
        MCL_TRY(mcl_net_enqueue(w->plan, NULL));
        MCL_TRY(mcl_net_wait(w->plan));
        MCL_TRY(tiny_check(w->rt, w->plan, NULL, seed));
    }
    return CL_SUCCESS;
}

static void *work(void *user) {
    ((worker *)user)->statuses[0] = run_frames(user);
    return NULL;
}

static void each_thread_runs_a_plan_of_its_own(void **state) {
    worker workers[3];
    pthread_t threads[3];
    mcl_net *net;
    assert_ok(tiny_model_load(*state, TINY_NET, MCL_NET_F32, &net));
    for (size_t i = 0; i < 3; i++) { /* the later plans are made while the earlier ones run */
        assert_ok(mcl_runtime_nest(*state, &workers[i].rt));
        assert_ok(tiny_plan(net, 7, 9 + i, false, &workers[i].plan));
        assert_int_equal(pthread_create(&threads[i], NULL, work, &workers[i]), 0);
    }
    for (size_t i = 0; i < 3; i++) {
        assert_int_equal(pthread_join(threads[i], NULL), 0);
        assert_int_equal(workers[i].statuses[0], CL_SUCCESS);
    }
}

static void *intrude(void *user) {
    worker *w = user;
    w->statuses[0] = mcl_net_enqueue(w->plan, NULL);
    w->statuses[1] = mcl_net_wait(w->plan);
    w->statuses[2] = tiny_plan(w->net, 3, 3, false, &(mcl_net_plan *){0});
    w->blames_the_net = strstr(mcl_error_message(), "a plan of this net");
    return NULL;
}

static cl_int send_a_second_thread(double fraction, void *user) {
    pthread_t thread;
    (void)fraction;
    assert_int_equal(pthread_create(&thread, NULL, intrude, user), 0);
    assert_int_equal(pthread_join(thread, NULL), 0);
    for (size_t i = 0; i < 3; i++)
        assert_int_equal(((worker *)user)->statuses[i], CL_INVALID_OPERATION);
    return CL_SUCCESS;
}

static void a_second_thread_is_refused_during_a_search(void **state) {
    worker w = {*state, .statuses = {0}};
    assert_ok(tiny_model_load(w.rt, TINY_NET, MCL_NET_F32, &w.net));
    assert_ok(tiny_plan(w.net, 7, 9, false, &w.plan));
    assert_ok(mcl_net_tune(w.plan, &(mcl_net_tune_desc){1e-9, send_a_second_thread, &w}, NULL));
    assert_int_equal(w.statuses[0], CL_INVALID_OPERATION);
    assert_true(w.blames_the_net);
    assert_ok(run_frames(&w));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        device_test(each_thread_runs_a_plan_of_its_own),
        device_test(a_second_thread_is_refused_during_a_search),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

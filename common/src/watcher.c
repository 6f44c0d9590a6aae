#include "watcher.h"

#include <pthread.h>
#include <signal.h>
#include <time.h>
#include <unistd.h>

enum {
    INTERVAL_NS = 10000000,
    SECOND_NS = 1000000000
};

static struct {
    pthread_mutex_t lock;
    pthread_cond_t changed;
    pthread_t thread;
    pid_t process; /* that has the thread, or 0; a forked child does not */
    bool (*look)(void);
    bool woken, stopping;
} watcher = {.lock = PTHREAD_MUTEX_INITIALIZER};

/* False when it is time to stop. */
static bool sleep_until_woken(bool briefly) {
    struct timespec until;
    clock_gettime(CLOCK_MONOTONIC, &until);
    until.tv_nsec += INTERVAL_NS;
    until.tv_sec += until.tv_nsec / SECOND_NS;
    until.tv_nsec %= SECOND_NS;

    pthread_mutex_lock(&watcher.lock);
    for (int timed_out = 0; !watcher.woken && !watcher.stopping && !timed_out;)
        timed_out = briefly ? pthread_cond_timedwait(&watcher.changed, &watcher.lock, &until)
                            : pthread_cond_wait(&watcher.changed, &watcher.lock);
    watcher.woken = false;
    const bool stopping = watcher.stopping;
    pthread_mutex_unlock(&watcher.lock);
    return !stopping;
}

static void *watch(void *unused) {
    for (bool again = false; sleep_until_woken(again);)
        again = watcher.look();
    watcher.look(); /* for what ended just before the process does */
    return unused;
}

static void raise_flag(bool *flag) {
    pthread_mutex_lock(&watcher.lock);
    *flag = true;
    pthread_cond_signal(&watcher.changed);
    pthread_mutex_unlock(&watcher.lock);
}

/* The thread must be out of the driver before that shuts down. Exit handlers run newest first, and
 * the driver registered its own earlier. */
static void stop(void) {
    if (watcher.process == getpid()) {
        raise_flag(&watcher.stopping);
        pthread_join(watcher.thread, NULL);
    }
}

static int start_thread(void) {
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC); /* a board's date often jumps */
    pthread_cond_init(&watcher.changed, &attributes);
    pthread_condattr_destroy(&attributes);

    sigset_t all, before; /* signals are for the program's own threads */
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    const int error = pthread_create(&watcher.thread, NULL, watch, NULL);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (error) {
        pthread_cond_destroy(&watcher.changed);
        return error;
    }
    watcher.process = getpid();
    atexit(stop);
    return 0;
}

cl_int mcl_watcher_start(bool (*look)(void)) {
    int error = 0;
    pthread_mutex_lock(&watcher.lock);
    if (!watcher.process) {
        watcher.look = look;
        error = start_thread();
    }
    pthread_mutex_unlock(&watcher.lock);
    if (error)
        return MCL_FAIL(CL_OUT_OF_HOST_MEMORY, "cannot start a thread: %s", strerror(error));
    return CL_SUCCESS;
}

void mcl_watcher_wake(void) {
    raise_flag(&watcher.woken);
}

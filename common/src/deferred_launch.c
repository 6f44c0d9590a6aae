/* Event callbacks only wake the watcher, which then asks each event for its status. They cannot do
 * more: a callback cannot be withdrawn when its launch is destroyed, and PoCL calls none when an
 * event fails. The watcher's regular look finds those failures. */
#include "hazard.h"
#include "launch_internal.h"
#include "watcher.h"

#include <pthread.h>

enum {
    NOT_ENDED = CL_QUEUED
};

/* A launch is on the list of open launches until its outcome is passed to `done`. */
struct mcl_deferred_launch {
    mcl_deferred_launch *older, *newer;
    mcl_recorded_launch *recording; /* NULL once destroyed */
    cl_event *gates; /* the user events that still hold it; the recording owns the array */
    size_t gate_count;
    cl_command_queue queue;
    cl_event done;
    mcl_held_mark held;
    cl_event kernel_event; /* NULL until it goes out */
    mcl_clock clock;
    double dispatched_ms, ended_ms; /* on the host's clock */
    cl_int outcome;                 /* NOT_ENDED, CL_SUCCESS or an error */
    char *reason;                   /* for that error */
    bool open, ready, flushed;
    bool busy; /* a thread is working on it without the lock, so it must stay on the list */
};

/* The lock covers the list and every launch on it. It is never held around a call that may block
 * or run the program's callbacks. */
static struct {
    pthread_mutex_t lock;
    mcl_deferred_launch *oldest, *newest;
    mcl_deferred_launch *next_to_tend; /* the watcher's place, kept while it lets go of the lock */
} launches = {.lock = PTHREAD_MUTEX_INITIALIZER};

static void add_to_list(mcl_deferred_launch *launch) {
    launch->older = launches.newest;
    *(launch->older ? &launch->older->newer : &launches.oldest) = launch;
    launches.newest = launch;
    launch->open = true;
}

static void take_off_list(mcl_deferred_launch *launch) {
    if (launches.next_to_tend == launch)
        launches.next_to_tend = launch->newer;
    *(launch->older ? &launch->older->newer : &launches.oldest) = launch->newer;
    *(launch->newer ? &launch->newer->older : &launches.newest) = launch->older;
    launch->open = false;
}

static void free_launch(mcl_deferred_launch *launch) {
    mcl_mark_remove(&launch->held.mark);
    if (launch->kernel_event)
        clReleaseEvent(launch->kernel_event);
    if (launch->done)
        clReleaseEvent(launch->done);
    if (launch->queue)
        clReleaseCommandQueue(launch->queue);
    free(launch->reason);
    free(launch);
}

static void CL_CALLBACK wake_watcher(cl_event event, cl_int status, void *user) {
    (void)event, (void)status, (void)user;
    mcl_watcher_wake();
}

/* Keeps this thread's message for whichever thread waits. */
static void fail_if(mcl_deferred_launch *launch, cl_int status) {
    if (status != CL_SUCCESS) {
        mcl_mark_remove(&launch->held.mark);
        launch->outcome = status;
        launch->reason = strdup(mcl_error_message());
    }
}

static bool is_held(const mcl_deferred_launch *launch) {
    return !launch->kernel_event && launch->outcome == NOT_ENDED;
}

static void check_wait_list(mcl_deferred_launch *launch) {
    const mcl_launch_desc *desc = &launch->recording->desc;
    fail_if(launch, mcl_wait_list_check(desc->wait_list, desc->wait_count));
}

static bool is_ready(mcl_deferred_launch *launch) {
    if (!is_held(launch))
        return false;
    while (launch->gate_count &&
           mcl_event_status(launch->gates[launch->gate_count - 1]) == CL_COMPLETE)
        launch->gate_count--;
    return launch->gate_count == 0;
}

static void dispatch(mcl_deferred_launch *launch) {
    const mcl_recorded_launch_replay_desc replay = {.event = &launch->kernel_event};
    launch->dispatched_ms = mcl_clock_ms();
    fail_if(launch, mcl_recorded_launch_replay(launch->recording, &replay));
    mcl_mark_remove(&launch->held.mark);
}

/* Dispatches the launches that are ready, up to `last`. They are examined newest first, so an event
 * that completes meanwhile cannot release a launch ahead of an older one. */
static void dispatch_through(mcl_deferred_launch *last) {
    for (mcl_deferred_launch *launch = last; launch; launch = launch->older)
        launch->ready = is_ready(launch);
    for (mcl_deferred_launch *launch = launches.oldest; launch; launch = launch->newer) {
        if (launch->ready)
            dispatch(launch);
        launch->ready = false;
    }
}

static void update_outcome(mcl_deferred_launch *launch) {
    if (launch->outcome == NOT_ENDED && launch->recording)
        check_wait_list(launch);
    if (launch->outcome != NOT_ENDED || !launch->kernel_event)
        return;
    cl_int status = mcl_event_status(launch->kernel_event);
    /* Intel's CPU runtime calls a command that it dropped complete, and only a wait tells. */
    if (status == CL_COMPLETE)
        status = clWaitForEvents(1, &launch->kernel_event);
    launch->ended_ms = mcl_clock_ms();
    if (status == CL_COMPLETE)
        launch->outcome = CL_SUCCESS;
    else if (status < 0)
        fail_if(launch, MCL_FAIL(status, "the driver ended it with %s", mcl_error_name(status)));
}

/* These two let go of the lock for a while. What fails in them is tried again at the next look. */

static void flush(mcl_deferred_launch *launch) {
    launch->busy = true;
    pthread_mutex_unlock(&launches.lock);
    clSetEventCallback(launch->kernel_event, CL_COMPLETE, wake_watcher, NULL);
    const cl_int status = clFlush(launch->queue);
    pthread_mutex_lock(&launches.lock);
    launch->busy = false;
    launch->flushed = status == CL_SUCCESS;
}

/* Frees the launch too, if it was destroyed. */
static void close_launch(mcl_deferred_launch *launch) {
    launch->busy = true;
    pthread_mutex_unlock(&launches.lock);
    const cl_int status = clSetUserEventStatus(launch->done, launch->outcome);
    pthread_mutex_lock(&launches.lock);
    launch->busy = false;
    if (status != CL_SUCCESS && status != CL_INVALID_OPERATION) /* the latter: it has a status */
        return;
    take_off_list(launch);
    mcl_watcher_wake(); /* another launch may wait for `done`, and a failure wakes nobody */
    if (!launch->recording) {
        pthread_mutex_unlock(&launches.lock); /* a queue's last release may block */
        free_launch(launch);
        pthread_mutex_lock(&launches.lock);
    }
}

/* The watcher's work. True while any launch is open. */
static bool tend_launches(void) {
    pthread_mutex_lock(&launches.lock);
    dispatch_through(launches.newest);
    for (launches.next_to_tend = launches.oldest; launches.next_to_tend;) {
        mcl_deferred_launch *launch = launches.next_to_tend;
        launches.next_to_tend = launch->newer;
        if (launch->busy)
            continue;
        update_outcome(launch);
        if (launch->outcome != NOT_ENDED)
            close_launch(launch);
        else if (launch->kernel_event && !launch->flushed)
            flush(launch);
    }
    const bool any = launches.oldest != NULL;
    pthread_mutex_unlock(&launches.lock);
    return any;
}

/* Does on the caller's thread what the watcher would do a moment later. */
static void catch_up(mcl_deferred_launch *launch) {
    pthread_mutex_lock(&launches.lock);
    if (is_held(launch))
        check_wait_list(launch);
    if (is_ready(launch))
        dispatch_through(launch);
    pthread_mutex_unlock(&launches.lock);
    mcl_watcher_wake();
}

/* Runs when the recording's scope is destroyed, before anything else in it is released. */
static void abandon(void *object) {
    mcl_deferred_launch *launch = object;
    pthread_mutex_lock(&launches.lock);
    if (is_held(launch))
        launch->outcome = CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST;
    launch->recording = NULL;
    if (!launch->open)
        free_launch(launch);
    else if (launch->outcome != NOT_ENDED && !launch->busy)
        close_launch(launch);
    pthread_mutex_unlock(&launches.lock);
}

static cl_int find_gates(mcl_deferred_launch *launch) {
    const mcl_launch_desc *desc = &launch->recording->desc;
    for (cl_uint i = 0; i < desc->wait_count; i++) {
        cl_event event = desc->wait_list[i];
        cl_command_type type;
        MCL_TRY_CL(clGetEventInfo(event, CL_EVENT_COMMAND_TYPE, sizeof type, &type, NULL));
        if (type == CL_COMMAND_USER) {
            MCL_TRY_CL(clSetEventCallback(event, CL_COMPLETE, wake_watcher, NULL));
            launch->gates[launch->gate_count++] = event;
        }
    }
    return CL_SUCCESS;
}

static cl_int open_launch(const mcl_runtime *rt, mcl_recorded_launch *recording,
                          mcl_deferred_launch **launch) {
    MCL_TRY(mcl_watcher_start(tend_launches));
    cl_event *gates = mcl_scope_alloc(recording->scope, recording->desc.wait_count, sizeof *gates);
    mcl_deferred_launch *created = gates ? malloc(sizeof *created) : NULL;
    if (!created)
        return MCL_FAIL_NO_MEMORY();
    *created = (mcl_deferred_launch){
        .recording = recording, .gates = gates, .clock = rt->clock, .outcome = NOT_ENDED};
    MCL_TRY(mcl_scope_own(recording->scope, created, abandon));
    MCL_TRY(find_gates(created));
    MCL_TRY_CL(clRetainCommandQueue(recording->queue));
    created->queue = recording->queue;
    cl_int status;
    created->done = clCreateUserEvent(rt->context, &status);
    MCL_TRY(mcl_error_check(status, "clCreateUserEvent"));
    created->held.queue = created->queue;
    mcl_mark_add(&created->held.mark, MCL_MARK_HELD, created->done);

    pthread_mutex_lock(&launches.lock);
    add_to_list(created);
    pthread_mutex_unlock(&launches.lock);
    catch_up(created);
    *launch = created;
    return CL_SUCCESS;
}

cl_int mcl_deferred_launch_create(mcl_runtime *rt, cl_kernel kernel, const mcl_launch_desc *desc,
                                  const mcl_arg *args, size_t arg_count,
                                  mcl_deferred_launch **launch) {
    *launch = NULL;
    if (desc->slice_ms > 0 || desc->progress)
        return MCL_FAIL(CL_INVALID_VALUE, "a deferred launch never waits, so it cannot have "
                                          "`slice_ms` or `progress`: use `slice_items`");
    mcl_recorded_launch *recording;
    MCL_TRY(mcl_recorded_launch_create(rt, kernel, desc, args, arg_count, &recording));
    const cl_int status = open_launch(rt, recording, launch);
    if (status != CL_SUCCESS)
        mcl_recorded_launch_destroy(recording);
    return status;
}

cl_event mcl_deferred_launch_event(const mcl_deferred_launch *launch) {
    return launch->done;
}

cl_int mcl_deferred_launch_notify(mcl_deferred_launch *launch, cl_event event) {
    const mcl_launch_desc *desc = &launch->recording->desc;
    cl_uint i = 0;
    while (i < desc->wait_count && desc->wait_list[i] != event)
        i++;
    if (i == desc->wait_count)
        return MCL_FAIL(CL_INVALID_EVENT, "the event is not in the launch's wait list");
    if (mcl_event_status(event) > CL_COMPLETE)
        return MCL_FAIL(CL_INVALID_EVENT, "event %u of the wait list has not ended", i);
    catch_up(launch);
    return CL_SUCCESS;
}

bool mcl_deferred_launch_dispatched(const mcl_deferred_launch *launch) {
    pthread_mutex_lock(&launches.lock);
    const bool dispatched = launch->kernel_event != NULL;
    pthread_mutex_unlock(&launches.lock);
    return dispatched;
}

cl_int mcl_deferred_launch_wait(const mcl_deferred_launch *launch) {
    const cl_int waited = clWaitForEvents(1, &launch->done);
    pthread_mutex_lock(&launches.lock);
    const cl_int outcome = launch->outcome;
    pthread_mutex_unlock(&launches.lock);
    if (outcome >= 0)
        return mcl_error_check(waited, "clWaitForEvents");
    return MCL_FAIL(outcome, "the deferred launch of %s failed: %s",
                    mcl_kernel_label_of(launch->recording->kernel).text,
                    launch->reason ? launch->reason : mcl_error_name(outcome));
}

cl_int mcl_deferred_launch_profile(const mcl_deferred_launch *launch, mcl_event_times *times) {
    *times = (mcl_event_times){0};
    MCL_TRY(mcl_deferred_launch_wait(launch));
    if (launch->clock == MCL_CLOCK_DEVICE)
        return mcl_event_profile(launch->kernel_event, times);
    const cl_ulong dispatched_ns = (cl_ulong)(launch->dispatched_ms * 1e6);
    *times = (mcl_event_times){.queued_ns = dispatched_ns,
                               .submitted_ns = dispatched_ns,
                               .started_ns = dispatched_ns,
                               .ended_ns = (cl_ulong)(launch->ended_ms * 1e6),
                               .run_ms = launch->ended_ms - launch->dispatched_ms,
                               .clock = MCL_CLOCK_HOST};
    return CL_SUCCESS;
}

const mcl_recorded_launch *mcl_deferred_launch_recording(const mcl_deferred_launch *launch) {
    return launch->recording;
}

void mcl_deferred_launch_destroy(mcl_deferred_launch *launch) {
    if (launch)
        mcl_recorded_launch_destroy(launch->recording);
}

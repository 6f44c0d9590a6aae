/* Takes the one launch. Its memory is read on a queue of the capture's own, when the commands
 * before it have ended, and again before any command after it starts.
 *
 * Where it is safe, that happens inside the program's call. Otherwise the call returns at once, a
 * thread does the writing, and two user events hold the program's queue meanwhile:
 *
 *   fence `ready`  ->  kernel, behind `go`  ->  fence `stand_in`, behind `saved`
 *
 * The program then gets `stand_in` as its event, and the kernel's profile through it. */
#include "layer_parts.h"

#include "write.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    EXIT_PATIENCE_MS = 30000, /* for a launch that has not begun when the program exits */
    EXIT_POLL_MS = 10,
    GATE_TRIES = 100 /* a millisecond apart */
};

/* A process takes at most one launch. */
static struct {
    capture_request *request;
    mcl_description description;
    cl_mem scratch; /* for fences to write to */
    cl_event ready, go, saved;
    cl_event kernel;
    _Atomic cl_event stand_in;
    bool enqueued;
    cl_int enqueue_status, hold_status, launch_status;
    pid_t process;
    atomic_bool writing, finished;
    pthread_mutex_t starting;
} job = {.starting = PTHREAD_MUTEX_INITIALIZER};

static void announce(cl_int status) {
    const capture_request *request = job.request;
    const Malicl__Launch *launch = &job.description.launch;
    if (status != CL_SUCCESS) {
        fprintf(stderr, "malicl capture: %s was not captured: %s\n", request->kernel,
                mcl_error_message());
    } else {
        fprintf(stderr, "malicl capture: saved launch %u of %s in %s\n", request->index,
                request->kernel, request->path);
        if (job.launch_status != CL_SUCCESS)
            fprintf(stderr, "malicl capture: the launch failed with %s, so it has no outputs\n",
                    mcl_error_name(job.launch_status));
        for (size_t i = 0; i < launch->n_limits; i++)
            fprintf(stderr, "malicl capture: %s\n", launch->limits[i]);
    }
    job.request->state = status == CL_SUCCESS ? CAPTURE_SAVED : CAPTURE_FAILED;
}

static void finish(cl_int status) {
    announce(status);
    mcl_runtime_destroy(job.description.rt);
}

static void enqueue(const enqueue_call *call, cl_uint wait_count, const cl_event *wait_list) {
    const mcl_live_launch *live = &call->live;
    job.enqueued = true;
    job.enqueue_status =
        clEnqueueNDRangeKernel(live->queue, live->kernel, live->range.dimensions, call->offset,
                               call->global, call->local, wait_count, wait_list, &job.kernel);
}

static void await_kernel(Malicl__Outcome *outcome) {
    outcome->status = job.enqueue_status;
    if (outcome->status == CL_SUCCESS)
        mcl_outcome_await(job.kernel, outcome);
    job.launch_status = outcome->status;
}

static cl_int create_user_event(cl_event *event) {
    cl_int status;
    *event = clCreateUserEvent(job.description.rt->context, &status);
    return mcl_error_check(status, "clCreateUserEvent");
}

/* A command that waits for just what a kernel in its place would. A marker is not that: on an
 * out-of-order queue it may wait for every command before it. */
static cl_int enqueue_fence(const enqueue_call *call, cl_uint wait_count, const cl_event *wait_list,
                            cl_event *event) {
    static const cl_uint zero = 0;
    MCL_TRY_CL(clEnqueueFillBuffer(call->live.queue, job.scratch, &zero, sizeof zero, 0,
                                   sizeof zero, wait_count, wait_list, event));
    return CL_SUCCESS;
}

static cl_int fail_cancelled(void) {
    return MCL_FAIL(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST,
                    "an event that it waits for has failed");
}

static cl_int write_when_ready(mcl_run_fn run, void *user) {
    const cl_int waited = clWaitForEvents(1, &job.ready);
    if (waited != CL_SUCCESS) {
        cl_int state = CL_QUEUED;
        hazards_let_failures_spread();
        clGetEventInfo(job.ready, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof state, &state, NULL);
        /* If only the wait has failed, the program is still owed its launch. */
        if (state >= 0 && waited != CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST)
            return mcl_error_check(waited, "clWaitForEvents");
        job.launch_status = fail_cancelled();
        return job.launch_status;
    }
    job.writing = true;
    return mcl_capture_write(job.request->path, &job.description, run, user);
}

static void run_in_call(void *user, Malicl__Outcome *outcome) {
    const enqueue_call *call = user;
    enqueue(call, call->wait_count, call->wait_list);
    await_kernel(outcome);
}

/* A failure is passed on by hand: Intel's runtime goes by the last event of a list to end.
 * A gate that stayed shut would hang the program, so a driver that is short of memory is asked
 * again. */
static void open_gate(cl_event gate) {
    const bool failed = job.enqueue_status == CL_SUCCESS && job.launch_status < 0;
    const cl_int state = failed ? job.launch_status : CL_COMPLETE;
    for (int i = 0; i < GATE_TRIES && clSetUserEventStatus(gate, state) != CL_SUCCESS; i++)
        usleep(1000);
}

static void let_kernel_go(void) {
    if (job.go)
        open_gate(job.go);
    job.go = NULL;
}

static void run_held(void *user, Malicl__Outcome *outcome) {
    (void)user;
    let_kernel_go();
    await_kernel(outcome);
}

static void *write_in_background(void *unused) {
    pthread_mutex_lock(&job.starting);
    pthread_mutex_unlock(&job.starting);
    cl_int status = mcl_error_check(job.hold_status, "clEnqueueFillBuffer");
    if (status == CL_SUCCESS)
        status = write_when_ready(run_held, NULL);
    let_kernel_go();
    finish(status);
    open_gate(job.saved);
    clReleaseEvent(job.saved);
    job.finished = true;
    return unused;
}

/* A program need not wait for its last launch before it exits. */
static void wait_at_exit(void) {
    for (int waited = 0; job.process == getpid() && !job.finished;) {
        if (!job.writing && (hazards_user_event_pending() || waited > EXIT_PATIENCE_MS))
            return;
        usleep(EXIT_POLL_MS * 1000);
        waited += job.writing ? 0 : EXIT_POLL_MS;
    }
}

static cl_int start_thread(void) {
    pthread_t thread;
    sigset_t all, before; /* the program's signals stay with its own threads */
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    const int error = pthread_create(&thread, NULL, write_in_background, NULL);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    if (error)
        return MCL_FAIL(CL_OUT_OF_HOST_MEMORY, "cannot start a thread: %s", strerror(error));
    pthread_detach(thread);
    job.process = getpid();
    atexit(wait_at_exit);
    return CL_SUCCESS;
}

static cl_int take_in_background(const enqueue_call *call) {
    MCL_TRY(create_user_event(&job.go));
    MCL_TRY(mcl_scope_own_event(job.description.rt->scope, job.go));
    MCL_TRY(create_user_event(&job.saved)); /* the thread's, as it outlasts the runtime */
    pthread_mutex_lock(&job.starting);
    const cl_int status = start_thread();
    if (status == CL_SUCCESS) {
        cl_event stand_in = NULL;
        enqueue(call, 2, (cl_event[]){job.ready, job.go});
        if (job.enqueue_status == CL_SUCCESS)
            job.hold_status =
                enqueue_fence(call, 2, (cl_event[]){job.kernel, job.saved}, &stand_in);
        else /* the memory must not change while it is read */
            job.hold_status = enqueue_fence(call, 1, &job.saved, NULL);
        job.stand_in = stand_in;
        clFlush(call->live.queue);
    } else {
        clReleaseEvent(job.saved);
    }
    pthread_mutex_unlock(&job.starting);
    return status;
}

static cl_int prepare(enqueue_call *call, bool in_background) {
    /* On PoCL a command behind an event that has failed already never ends. */
    for (cl_uint i = 0; i < call->wait_count; i++) {
        cl_int state;
        MCL_TRY_CL(clGetEventInfo(call->wait_list[i], CL_EVENT_COMMAND_EXECUTION_STATUS,
                                  sizeof state, &state, NULL));
        if (state < 0)
            return fail_cancelled();
    }
    MCL_TRY(arguments_get(&call->live));
    MCL_TRY(mcl_describe(&call->live, &job.description));
    if (in_background && strstr(job.description.rt->device.name, "Oclgrind"))
        return MCL_FAIL(MCL_ERROR_UNSUPPORTED, "on Oclgrind, a program with user events, event "
                                               "callbacks or several queues cannot be captured");
    mcl_runtime *rt = job.description.rt;
    MCL_TRY(mcl_buffer_create(rt, &(mcl_buffer_desc){.size = sizeof(cl_uint)}, &job.scratch));
    MCL_TRY(enqueue_fence(call, call->wait_count, call->wait_list, &job.ready));
    return mcl_scope_own_event(rt->scope, job.ready);
}

cl_int take_launch(capture_request *request, enqueue_call *call) {
    job.request = request;
    request->state = CAPTURE_BEGUN;
    const bool in_background = hazards_forbid_waiting();
    cl_int status = prepare(call, in_background);
    if (status == CL_SUCCESS)
        status = in_background ? take_in_background(call) : write_when_ready(run_in_call, call);
    if (status != CL_SUCCESS || !in_background)
        finish(status);

    /* Whatever became of the capture, the program gets its launch. */
    if (!job.enqueued)
        enqueue(call, call->wait_count, call->wait_list);
    if (job.enqueue_status != CL_SUCCESS)
        return job.enqueue_status;
    cl_event stand_in = job.stand_in; /* kept, with the kernel's event, for the look-ups below */
    if (call->event)
        *call->event = stand_in ? stand_in : job.kernel;
    else if (!stand_in)
        clReleaseEvent(job.kernel);
    if (call->event && stand_in)
        clRetainEvent(stand_in);
    return CL_SUCCESS;
}

static cl_event real_event(cl_event event) {
    return event && event == job.stand_in ? job.kernel : event;
}

static cl_int get_profiling_info(cl_event event, cl_profiling_info name, size_t capacity,
                                 void *value, size_t *size) {
    return layer_next.clGetEventProfilingInfo(real_event(event), name, capacity, value, size);
}

static cl_int get_event_info(cl_event event, cl_event_info name, size_t capacity, void *value,
                             size_t *size) {
    return layer_next.clGetEventInfo(name == CL_EVENT_COMMAND_TYPE ? real_event(event) : event,
                                     name, capacity, value, size);
}

void taking_install(cl_icd_dispatch *table) {
    table->clGetEventProfilingInfo = get_profiling_info;
    table->clGetEventInfo = get_event_info;
}

#include "commands.h"

#include "output.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

typedef struct command {
    struct command *next;
    cl_event event;
    uint64_t track, call_start_ns, call_end_ns;
    size_t size;
    char members[];
} command;

enum {
    QUEUED,
    SUBMITTED,
    STARTED,
    ENDED,
    STAGES
};

/* How many unfinished commands of an out-of-order queue are looked past. A bound keeps a long
 * backlog from making every wait slow. */
#define PATIENCE 64u

/* Asking about a command that has only just been enqueued contends with the driver's own threads.
 */
#define POLL_INTERVAL_NS 1000000u

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* of every queue's list and clock */

/* The parent's commands are its own to write, and their events mean nothing here. */
static void start_child(void) {
    pthread_mutex_init(&lock, NULL);
    for (queue_state *queue = queue_newest(); queue; queue = queue->older)
        queue->first = queue->last = NULL;
}

void commands_start(void) {
    pthread_atfork(NULL, NULL, start_child);
}

uint64_t commands_next_id(void) {
    static atomic_size_t count;
    return atomic_fetch_add(&count, 1) + 1;
}

static command *take_oldest(queue_state *queue) {
    pthread_mutex_lock(&lock);
    command *oldest = queue->first;
    if (oldest)
        queue->first = oldest->next;
    pthread_mutex_unlock(&lock);
    return oldest;
}

static void put(queue_state *queue, command *pending, bool at_front) {
    pthread_mutex_lock(&lock);
    pending->next = at_front ? queue->first : NULL;
    if (!queue->first)
        queue->first = queue->last = pending;
    else if (at_front)
        queue->first = pending;
    else
        queue->last = queue->last->next = pending;
    pthread_mutex_unlock(&lock);
}

/* OpenCL 1.2 cannot compare the two clocks, but a command is queued during its call, and has ended
 * by now. The queue's offset only moves when it contradicts that, so its commands keep their
 * distances. */
static void move_to_host_clock(queue_state *queue, const command *ended, cl_ulong *times) {
    const bool has_queued = times[QUEUED] != 0 && times[QUEUED] <= times[STARTED];
    const uint64_t first = times[has_queued ? QUEUED : STARTED], now = clock_ns();
    pthread_mutex_lock(&lock);
    uint64_t offset = queue->clock_offset;
    if (first + offset < ended->call_start_ns || times[ENDED] + offset > now ||
        first + offset > (has_queued ? ended->call_end_ns : now))
        offset = queue->clock_offset = ended->call_start_ns - first;
    pthread_mutex_unlock(&lock);
    for (size_t i = 0; i < STAGES; i++)
        times[i] = times[i] >= first ? times[i] + offset : 0;
}

static bool read_times(queue_state *queue, const command *ended, cl_ulong *times) {
    for (cl_uint i = 0; i < STAGES; i++)
        if (layer_next.clGetEventProfilingInfo(ended->event, CL_PROFILING_COMMAND_QUEUED + i,
                                               sizeof times[i], &times[i], NULL) != CL_SUCCESS)
            return false;
    if (times[ENDED] == 0 || times[ENDED] < times[STARTED])
        return false;
    move_to_host_clock(queue, ended, times);
    return true;
}

static void write_command(queue_state *queue, command *done, cl_int status) {
    cl_ulong times[STAGES];
    /* Mesa answers for a queue without profiling too, with times that mean nothing. */
    const bool timed = status == CL_COMPLETE && queue->profiled && read_times(queue, done, times);
    line out;
    output_begin(&out, timed ? 'X' : 'i', done->track);
    LINE_PUT(&out, microseconds, "ts", timed ? times[STARTED] : done->call_end_ns);
    if (timed)
        LINE_PUT(&out, microseconds, "dur", times[ENDED] - times[STARTED]);
    line_bytes(&out, done->members, done->size);
    if (timed) {
        LINE_PUT(&out, digits, "queued_ns", times[QUEUED]);
        LINE_PUT(&out, digits, "submitted_ns", times[SUBMITTED]);
        LINE_PUT(&out, digits, "started_ns", times[STARTED]);
        LINE_PUT(&out, digits, "ended_ns", times[ENDED]);
    } else if (status < 0) {
        LINE_PUT(&out, status, "result", status);
    }
    output_end(&out);
    layer_next.clReleaseEvent(done->event);
    free(done);
}

static cl_int status_of(const command *pending) {
    cl_int status;
    const cl_int error = layer_next.clGetEventInfo(
        pending->event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, NULL);
    return error != CL_SUCCESS ? error : status;
}

static void collect(queue_state *queue) {
    unsigned patience = PATIENCE;
    const command *first_passed = NULL;
    for (command *oldest; (oldest = take_oldest(queue));) {
        const cl_int status = oldest == first_passed ? CL_QUEUED : status_of(oldest);
        if (status <= CL_COMPLETE) {
            write_command(queue, oldest, status);
            continue;
        }
        const bool stop = !queue->out_of_order || oldest == first_passed || patience-- == 0;
        if (!first_passed)
            first_passed = oldest;
        put(queue, oldest, stop);
        if (stop)
            return;
    }
}

void commands_collect(void) {
    for (queue_state *queue = queue_newest(); queue; queue = queue->older)
        collect(queue);
}

/* Commands that have not ended are written without their times. */
static void write_the_rest(void) {
    for (queue_state *queue = queue_newest(); queue; queue = queue->older)
        for (command *oldest; (oldest = take_oldest(queue));)
            write_command(queue, oldest, status_of(oldest));
}

/* Registered this late so that it runs before the handlers that take the driver down. */
static void watch_for_exit(void) {
    atexit(write_the_rest);
}

void commands_add(queue_state *queue, const call *made, cl_event event, const line *members) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, watch_for_exit);
    pthread_mutex_lock(&lock);
    const bool due = made->end_ns > queue->polled_ns + POLL_INTERVAL_NS;
    if (due)
        queue->polled_ns = made->end_ns;
    pthread_mutex_unlock(&lock);
    if (due)
        collect(queue);
    command *added = malloc(sizeof *added + members->size);
    if (!added) {
        layer_next.clReleaseEvent(event);
        return;
    }
    *added = (command){NULL, event, queue->track, made->start_ns, made->end_ns, members->size};
    memcpy(added->members, members->text, members->size);
    put(queue, added, false);
}

/* Advice for a loop that works through frames.
 *
 * A trace does not mark frames. Each rule notes the calls that it is about, as steps, and a launch
 * ends the run of steps before it. That run is a frame if the kernel had been launched before. */
#include "advice.h"

#include <inttypes.h>
#include <string.h>

enum {
    LEAST_FRAMES = 5,
    LEAST_IDLE_PERCENT = 10
};

typedef struct step {
    const char *name;
    uint64_t at_ns, cost_ns, bytes;
    uint64_t launch_ns; /* of the first launch between this step and the next; 0 if there is none */
    bool repeats;       /* one of those launches is of a kernel that had run before */
    const mcl_trace_device *device;
} step;

typedef struct process_history {
    uint64_t process, steps, first_launch_ns, last_launch_ns;
    uint64_t queue;
    bool several_queues, untimed; /* of its launches and blocking maps */
} process_history;

/* A rule's table holds all three, under the keys {what, process, detail}. */
typedef union entry {
    process_history history;
    step step;
    uint64_t first_launch_ns; /* of one kernel */
} entry;
enum {
    HISTORY,
    STEP,
    KERNEL
};

static entry *entry_for(advisor *adv, uint64_t what, uint64_t process, uint64_t detail) {
    const uint64_t key[] = {what, process, detail};
    return mcl_dict_get(adv->table, key, sizeof key);
}

static step *step_at(advisor *adv, const process_history *history, uint64_t index) {
    return &entry_for(adv, STEP, history->process, index)->step;
}

/* A launch's record comes when it was seen to end, so later steps may have been noted already. */
static cl_int note_launch(advisor *adv, process_history *history, const mcl_trace_record *record) {
    const uint64_t now = record->call.started_ns;
    entry *kernel =
        entry_for(adv, KERNEL, record->process, (uintptr_t)record->dispatch.kernel_name);
    if (!kernel)
        return FAIL_NO_MEMORY();
    kernel->first_launch_ns = kernel->first_launch_ns ? kernel->first_launch_ns : now;
    history->first_launch_ns = history->first_launch_ns ? history->first_launch_ns : now;
    history->last_launch_ns = now > history->last_launch_ns ? now : history->last_launch_ns;

    uint64_t low = 0, high = history->steps;
    while (low < high) {
        const uint64_t middle = low + (high - low) / 2;
        if (step_at(adv, history, middle)->at_ns <= now)
            low = middle + 1;
        else
            high = middle;
    }
    if (low > 0) {
        step *last = step_at(adv, history, low - 1);
        last->launch_ns = last->launch_ns && last->launch_ns < now ? last->launch_ns : now;
        last->repeats |= kernel->first_launch_ns < last->at_ns;
    }
    return CL_SUCCESS;
}

static cl_int watch(advisor *adv, const mcl_trace_record *record, bool is_step) {
    if (!record->is_call || record->call.failed || (!is_step && !record->is_dispatch))
        return CL_SUCCESS;
    entry *found = entry_for(adv, HISTORY, record->process, 0);
    if (!found)
        return FAIL_NO_MEMORY();
    process_history *history = &found->history;
    const uint64_t queue = record->command.queue_handle;
    history->process = record->process;
    history->several_queues |= queue && history->queue && queue != history->queue;
    history->untimed |= queue && !record->command.ended_ns;
    history->queue = queue ? queue : history->queue;
    if (!is_step)
        return note_launch(adv, history, record);

    if (!(found = entry_for(adv, STEP, record->process, history->steps)))
        return FAIL_NO_MEMORY();
    history->steps++;
    found->step = (step){record->call.name, record->call.ended_ns, call_ns(record),
                         record->memory.size, .device = record->device};
    return CL_SUCCESS;
}

/* Files a frame's steps, from `first` up to `last`. */
typedef cl_int (*frame_fn)(advisor *adv, const rule *self, const process_history *history,
                           uint64_t first, uint64_t last);

static cl_int for_each_frame(advisor *adv, const rule *self, frame_fn file) {
    for (const entry *at = NULL; (at = mcl_dict_next(adv->table, at));) {
        if (*(const uint64_t *)mcl_dict_key(adv->table, at) != HISTORY)
            continue;
        for (uint64_t first = 0, last = 0; last < at->history.steps; last++) {
            const step *closing = step_at(adv, &at->history, last);
            if (closing->repeats)
                MCL_TRY(file(adv, self, &at->history, first, last));
            first = closing->launch_ns ? last + 1 : first;
        }
    }
    return CL_SUCCESS;
}

/* Setting up in each frame. `seen` has the frames, the last of them, and whether one came late. */

static cl_int watch_allocations(advisor *adv, const rule *self, const mcl_trace_record *record) {
    (void)self;
    return watch(adv, record, is_allocation(record));
}

static cl_int watch_compiles(advisor *adv, const rule *self, const mcl_trace_record *record) {
    (void)self;
    return watch(adv, record, is_compile(record->call.name));
}

static cl_int file_setup(advisor *adv, const rule *self, const process_history *history,
                         uint64_t first, uint64_t last) {
    const uint64_t frame = step_at(adv, history, last)->launch_ns;
    for (uint64_t i = first; i <= last; i++) {
        const step *one = step_at(adv, history, i);
        finding *found;
        MCL_TRY(advisor_file(
            adv, &(finding){self, one->name, .bytes = one->bytes, .cost_ns = one->cost_ns},
            &found));
        found->seen[0] += found->seen[1] != frame;
        found->seen[1] = frame;
        found->seen[2] |= frame >= history->first_launch_ns / 2 + history->last_launch_ns / 2;
    }
    return CL_SUCCESS;
}

static cl_int find_setups(advisor *adv, const rule *self) {
    return for_each_frame(adv, self, file_setup);
}

/* A pool that fills during the first frames is no fault. */
static bool judge_setups(const advisor *adv, finding *found) {
    (void)adv;
    if (found->seen[0] < LEAST_FRAMES || !found->seen[2])
        return false;
    finding_say(found, "%" PRIu64 " made in %" PRIu64 " frames after the first", found->count,
                found->seen[0]);
    return found->bytes == 0 || finding_say(found, ", of %" PRIu64 " bytes in all", found->bytes);
}

/* Blocking maps. The device is idle from the map's return until the next launch, but for what it
 * runs from other queues. `seen` has the time that the loop took, from the first such map on, which
 * leaves out a late compile in the first launch. */

static cl_int watch_maps(advisor *adv, const rule *self, const mcl_trace_record *record) {
    (void)self;
    return watch(adv, record, record->call.blocking && is_mapping(record->call.name));
}

static cl_int file_idle_time(advisor *adv, const rule *self, const process_history *history,
                             uint64_t first, uint64_t last) {
    if (history->untimed && history->several_queues)
        return CL_SUCCESS; /* nothing tells whether another queue kept the device busy */
    const step *map = step_at(adv, history, first);
    const interval gap = {map->at_ns, step_at(adv, history, last)->launch_ns};
    const uint64_t idle_ns = summary_idle_ns(adv->sum, map->device, gap);
    const uint64_t loop_ns = history->last_launch_ns - map->at_ns;
    return advisor_file(adv, &(finding){self, map->name, .cost_ns = idle_ns, .seen = {loop_ns}},
                        NULL);
}

static cl_int find_idle_time(advisor *adv, const rule *self) {
    return for_each_frame(adv, self, file_idle_time);
}

static bool judge_maps(const advisor *adv, finding *found) {
    (void)adv;
    const double percent = 100 * (double)found->cost_ns / ((double)found->seen[0] + 1);
    return found->count >= LEAST_FRAMES && percent >= LEAST_IDLE_PERCENT &&
           finding_say(found,
                       "%" PRIu64 " frames left the device idle from a blocking map to the next "
                       "launch, for %.3f ms each",
                       found->count, (double)found->cost_ns / 1e6 / (double)found->count);
}

const rule loop_rules[] = {
    {"blocking_map", watch_maps, find_idle_time, judge_maps, "with the device idle",
     "Keep two or three frames in flight: map with CL_FALSE, and wait for that event only after "
     "the next frame's launch.",
     sizeof(entry)},
    {"allocation_per_frame", watch_allocations, find_setups, judge_setups, "allocating",
     "Create or import the memory once, before the loop, and use it again in each frame.",
     sizeof(entry)},
    {"compile_per_frame", watch_compiles, find_setups, judge_setups, "compiling",
     "Build once, before the loop. Pass what changes as kernel arguments, and not as -D options.",
     sizeof(entry)},
    {0},
};

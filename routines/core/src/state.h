/* What a plan keeps from call to call. */
#ifndef MALICL_CORE_STATE_H
#define MALICL_CORE_STATE_H

#include <malicl/core.h>
#include <stdatomic.h>
#include <sys/queue.h>

typedef struct built_variant {
    struct built_variant *next;
    mcl_variant variant;
    cl_program program;
    cl_kernel kernel;
} built_variant;

typedef struct scratch_slot {
    cl_mem mem;
    mcl_scratch_desc desc;
    bool host_writes;
} scratch_slot;

/* A command that may not have ended. An upload's bytes follow it. */
typedef struct pending_command {
    TAILQ_ENTRY(pending_command) link;
    cl_event event;
    size_t size;
    unsigned char bytes[];
} pending_command;

/* Oldest first. */
typedef TAILQ_HEAD(pending_list, pending_command) pending_list;

typedef struct mcl_plan_state {
    atomic_bool in_use;
    built_variant *variants;
    scratch_slot scratch[MCL_SCRATCH_SLOTS];
    pending_list turns; /* on an out-of-order queue, the last command of each call in turn */
    pending_list held;  /* every command that has an event */
} mcl_plan_state;

/* Makes a command with no event yet, and a copy of `size` bytes. The caller frees or adds it. */
cl_int mcl_pending_create(const void *bytes, size_t size, pending_command **command);

/* Adds a command to a list, which retains `event`. */
void mcl_pending_add(pending_list *list, pending_command *command, cl_event event);

/* Drops the oldest commands that have completed or failed, and returns whether any are left. A
 * cancelled command stays until those before it end, because PoCL then touches its event again. */
bool mcl_pending_prune(pending_list *list);

/* Prunes the list, and returns the event of the newest command that has not ended, or NULL. */
cl_event mcl_pending_newest(pending_list *list);

/* Empties a list. A command's bytes are freed only when it has ended. */
void mcl_pending_clear(pending_list *list);

/* Whether a launch that failed so might succeed with a smaller work-group. */
bool mcl_refuses_group(cl_int status);

/* Makes the slot hold what `desc` asks for. */
cl_int mcl_scratch_reserve(mcl_runtime *rt, scratch_slot *slot, mcl_scratch_desc desc,
                           bool host_writes);

#endif

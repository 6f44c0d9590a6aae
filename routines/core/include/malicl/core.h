/* What the routines share. This header is for malicl's own routines, and is not part of its API.
 *
 * A routine describes its work, chooses a recipe, and runs the recipe as a sequence:
 *
 *     MCL_TRY(mcl_plan_enter(&plan->base));
 *     return mcl_plan_leave(&plan->base, enqueue(plan, args));
 *
 * where `enqueue` checks its operands, chooses, and ends with
 *
 *     mcl_sequence sequence;
 *     MCL_TRY(mcl_sequence_begin(&plan->base, &call, &sequence));
 *     return mcl_sequence_end(&sequence, run_recipe(&sequence, &recipe));
 */
#ifndef MALICL_CORE_H
#define MALICL_CORE_H

#include "operand.h"
#include "target.h"

MCL_BEGIN_DECLS

/* The first member of every routine's plan. */
typedef struct mcl_plan {
    mcl_runtime *rt; /* nested in the caller's; it owns the plan and all that the plan holds */
    mcl_target target;
    bool out_of_order; /* whether the queue is */
    struct mcl_plan_state *state;
} mcl_plan;

/* Fills in the routine's own part of a new plan. */
typedef cl_int (*mcl_plan_open_fn)(mcl_plan *plan, const void *desc);

/* Makes a zeroed plan of `size` bytes that `rt` owns, and has `open` (which may be NULL) complete
 * it. After a failure nothing is left, and `*plan` is NULL. */
cl_int mcl_plan_create(mcl_runtime *rt, size_t size, mcl_plan_open_fn open, const void *desc,
                       mcl_plan **plan);

/* Releases a plan before its runtime does. Work that is enqueued still runs. Accepts NULL. */
void mcl_plan_destroy(mcl_plan *plan);

/* Every public function that changes a plan stands between these two. The first fails with
 * CL_INVALID_OPERATION while another thread is in the plan, and the second returns `status`. */
cl_int mcl_plan_enter(const mcl_plan *plan);
cl_int mcl_plan_leave(const mcl_plan *plan, cl_int status);

enum {
    MCL_VARIANT_MAX_SOURCES = 8,
    MCL_VARIANT_MAX_OPTIONS = 512,
    MCL_SCRATCH_SLOTS = 4,
    MCL_UPLOAD_ROOM = 160 * 1024 /* bytes; uploads of any size up to this share one buffer */
};

/* One build of one kernel. The sources and the name must last as long as the plan. */
typedef struct mcl_variant {
    const char *sources[MCL_VARIANT_MAX_SOURCES]; /* joined in order, up to the first NULL */
    const char *name;
    char options[MCL_VARIANT_MAX_OPTIONS];
} mcl_variant;

/* The texts of kernels/prelude.cl and kernels/activation.cl. */
extern const char *const mcl_prelude_cl, *const mcl_activation_cl;

/* Adds "-DNAME=value" to the variant's options. */
void mcl_variant_define(mcl_variant *variant, const char *name, size_t value);

/* Joins the variant's sources in memory that `scope` owns. Returns NULL if there is none left. */
char *mcl_variant_source(mcl_scope *scope, const mcl_variant *variant);

/* Gives the variant's kernel, which the plan builds on first use and then keeps. Kernels of the
 * same sources and options share one program. */
cl_int mcl_plan_kernel(mcl_plan *plan, const mcl_variant *variant, cl_kernel *kernel);

/* Does now what a later call would otherwise stop for. It builds the kernel that gives an empty
 * call its event, and makes the buffer for uploads in `upload_slot`. */
cl_int mcl_plan_prepare(mcl_plan *plan, size_t upload_slot);

/* Records a launch of one dimension for `rt`. A `launch.local` is a preference, as in a sequence,
 * and needs a kernel that ignores work-items past the range. */
cl_int mcl_plan_record(mcl_plan *plan, mcl_runtime *rt, const mcl_variant *variant,
                       mcl_launch_desc launch, const mcl_arg *args, size_t arg_count,
                       mcl_recorded_launch **recorded);

/* The members that the arguments of every routine have. */
typedef struct mcl_call {
    const cl_event *wait_list;
    cl_uint wait_count;
    cl_event *event;   /* optional: receives an event for the whole call */
    double *kernel_ms; /* optional: wait for each launch, and store the sum of their times */
    bool in_turn; /* follow the plan's earlier calls, as a call that takes scratch memory does */
} mcl_call;

/* The commands of one call. They run in order on either kind of queue, behind the call's wait list.
 * On an out-of-order queue they wait for nothing else but the plan's earlier calls, and for those
 * only if the call is in turn. The members are for routines/core alone, but for `plan` and
 * `kernel_ms`. */
typedef struct mcl_sequence {
    mcl_plan *plan;
    mcl_call call;
    bool needs_events, started, has_turn;
    cl_event last;
    double kernel_ms;
} mcl_sequence;

/* Returns -14 if an event of the wait list has already failed. Only a sequence that has begun
 * needs an end. */
cl_int mcl_sequence_begin(mcl_plan *plan, const mcl_call *call, mcl_sequence *sequence);

/* Launches a variant. The sequence sets the wait list, event and kernel_ms of `launch`. Unless the
 * kernel requires it, `launch->local` is a preference, which shrinks if the driver refuses it. */
cl_int mcl_sequence_launch(mcl_sequence *sequence, const mcl_variant *variant,
                           const mcl_launch_desc *launch, const mcl_arg *args, size_t arg_count);

/* Replays a recording. If there are `args`, its kernel takes those, from now on. */
cl_int mcl_sequence_replay(mcl_sequence *sequence, const mcl_recorded_launch *recorded,
                           const mcl_arg *args);

/* A buffer of at least `size` bytes, or else an image of at least `width` x `height` pixels. */
typedef struct mcl_scratch_desc {
    size_t size;
    size_t width, height;
    cl_image_format format;
} mcl_scratch_desc;

/* Gives the memory of one of the plan's slots, which is kept from call to call, and replaced when
 * it is too small or of another kind. Its contents are undefined at the start of a call. */
cl_int mcl_sequence_scratch(mcl_sequence *sequence, size_t slot, const mcl_scratch_desc *desc,
                            cl_mem *mem);

/* Puts `size` bytes in a slot's buffer, without waiting. `data` is copied before this returns. */
cl_int mcl_sequence_upload(mcl_sequence *sequence, size_t slot, const void *data, size_t size,
                           cl_mem *buffer);

/* Ends the call, whose steps gave `status`. On success the caller gets its event and time, even if
 * nothing was launched. Returns `status`, or a failure of its own. */
cl_int mcl_sequence_end(mcl_sequence *sequence, cl_int status);

MCL_END_DECLS

#endif

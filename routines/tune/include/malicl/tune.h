/* Finding the fastest build defines and work-group size for a kernel, on the device in hand.
 *
 * Describe the choices in an mcl_tune_space. Call mcl_tune_search once on the board, and
 * mcl_tune_load in the finished program. */
#ifndef MALICL_TUNE_H
#define MALICL_TUNE_H

#include "tuning_file.h"

MCL_BEGIN_DECLS

#define MCL_TUNE_MAX_PARAMETERS 32 /* of one space */
#define MCL_TUNE_MAX_VALUES 1024   /* of one parameter */

/* One choice that a search can make. */
typedef struct mcl_tune_parameter {
    const char *name; /* an identifier, which the kernel gets as -DNAME=VALUE */
    /* The values, with commas between them, such as "1,2,4,8". List them in order of size, since
     * the search tries near values first. A value has no spaces, quotes or backslashes. An empty
     * value leaves the name undefined. */
    const char *values;
    bool host_only; /* your code reads the value, and the kernel does not get it */
} mcl_tune_parameter;

/* One point of a space. */
typedef struct mcl_tune_variant {
    const char *parameters; /* such as "ROWS=4 COLS=8 local=16x4" */
    const char *options;    /* the space's build options, and then a -D for each parameter */
    size_t local[3];        /* for mcl_launch_desc; zeros leave the choice to mcl_launch */
    cl_kernel kernel;       /* built with `options`, if the space names a kernel */
    bool tuned;             /* mcl_tune_load found it in the tuning file */
    const char *warning;    /* why mcl_tune_load passed over the tuning file, or NULL */
} mcl_tune_variant;

/* Returns a parameter's value as a whole number, or 0 if it is not one. */
long mcl_tune_value(const mcl_tune_variant *variant, const char *name);

/* A kernel's variants, and where their winner is kept. */
typedef struct mcl_tune_space {
    const char *source;  /* OpenCL C text; a stored winner is used only with the same text */
    const char *kernel;  /* the kernel to build from it; NULL if you build each variant yourself */
    const char *options; /* build options that every variant has */

    const mcl_tune_parameter *parameters;
    size_t parameter_count;

    /* The work-group sizes to try, such as "auto,64,128" or "8x8,16x4". `auto` leaves the choice
     * to mcl_launch. Or set `dimensions` (1 to 3) to try `auto` and the powers of two that the
     * device allows. With neither, the work-group size is not tuned. */
    const char *locals;
    cl_uint dimensions;

    /* The default variant, such as "ROWS=4 local=8x8". A parameter that is not named here takes
     * its first value. A value that is not in its list is added to the list. */
    const char *defaults;

    /* Optional constraints. A variant for which this returns false is never built or loaded. */
    bool (*allow)(const mcl_tune_variant *variant, void *user);
    void *allow_user;

    const char *name;     /* the winner's name in the file, with no spaces; default: `kernel` */
    const char *workload; /* optional: keeps winners for different work apart, such as "1080p" */
    const char *path;     /* the tuning file; the default is mcl_tuning_path's */
} mcl_tune_space;

/* Gives the stored winner for this device, driver and source, or else the default, and builds its
 * kernel. A missing, damaged or foreign tuning file is not an error. `rt` owns what `variant`
 * points to. */
cl_int mcl_tune_load(mcl_runtime *rt, const mcl_tune_space *space, mcl_tune_variant *variant);

/* One run of one variant. */
typedef struct mcl_tune_trial {
    mcl_runtime *rt; /* nested in yours; what you create through it lasts for this run */
    const mcl_tune_variant *variant;
    /* Copy this, set the global size, and pass it to mcl_launch. It holds the variant's work-group
     * size, any slicing, and a place for the kernel's time. If you do not use it, the tuner times
     * `run` on the host's clock. If `run` makes several launches, set their `kernel_ms` to NULL. */
    mcl_launch_desc launch;
    bool checked; /* `check` will be called after this run */
    bool probe;   /* run the small problem: see `has_probe` */
} mcl_tune_trial;

/* A search's `reset`, `run` or `check`. */
typedef cl_int (*mcl_tune_fn)(const mcl_tune_trial *trial, void *user);

/* Whether a variant was timed, or why it was not. */
typedef enum mcl_tune_verdict {
    MCL_TUNE_TIMED,
    MCL_TUNE_NOT_BUILT, /* the compiler rejected it */
    MCL_TUNE_REFUSED,   /* `run` failed, as when the driver refuses a work-group size */
    MCL_TUNE_WRONG,     /* `check` failed */
    MCL_TUNE_TOO_SLOW   /* its probe showed that the full problem is not worth the risk */
} mcl_tune_verdict;

/* What became of one variant. */
typedef struct mcl_tune_outcome {
    const mcl_tune_variant *variant;
    mcl_tune_verdict verdict;
    double ms, best_ms;  /* its own time if it was timed, and the best so far */
    const char *message; /* why it was rejected, or NULL */
    double fraction;     /* of the time budget that is spent */
    bool is_final;       /* the fastest has met the default, and `message` says which one stays */
} mcl_tune_outcome;

/* A function of yours that is told of each variant. */
typedef void (*mcl_tune_observe_fn)(const mcl_tune_outcome *outcome, void *user);

/* An observer that prints one line for each variant. `stream` is a FILE *, or NULL for stderr. */
void mcl_tune_print(const mcl_tune_outcome *outcome, void *stream);

/* How a search runs and checks a variant, and for how long. */
typedef struct mcl_tune_desc {
    /* `reset` is called before every run, outside the timing. At least before a checked run, it
     * restores any input that the kernel changes, and spoils all of the output. Leave it out only
     * if `run` does that itself. The search tests this: it makes one run with `launch.dry_run` set,
     * calls `reset` again, and returns CL_INVALID_VALUE if `check` then passes. */
    mcl_tune_fn reset;
    mcl_tune_fn run;   /* enqueues the work on the runtime's queue */
    mcl_tune_fn check; /* fails, with MCL_FAIL, if the output is wrong */
    void *user;

    double seconds; /* the time budget; the default is 60 */

    /* Variants to try first, spelt as `defaults` is. What they do not name is the default. Their
     * values must be in the space, unless `no_store` is set. */
    const char *const *seeds;
    size_t seed_count;
    size_t sure_seed_count; /* so many of the first seeds are timed whatever the budget */

    /* A Mali's driver kills a job that runs too long, and a bad variant can be many times slower
     * than the default. With `can_slice`, the kernel finds its place by get_global_id alone (or
     * `run` keeps its own launches short), and the tuner slices launches that could be long. With
     * `has_probe`, your functions also know a small problem, on which each variant must first
     * come within four times the default's time. With neither, the tuner takes one small step at
     * a time on such a GPU, and refuses work that takes more than twice MCL_BUDGET_MS. */
    bool can_slice, has_probe;

    bool no_store; /* neither read nor write the tuning file */

    mcl_progress_fn progress; /* optional; stopping the search leaves the file as it was */
    void *progress_user;
    mcl_tune_observe_fn observe; /* optional; called after each variant, and after any final */
    void *observe_user;
} mcl_tune_desc;

/* What a search found. */
typedef struct mcl_tune_report {
    mcl_tune_variant best;      /* the default unless a variant beat it; its kernel is not built */
    double best_ms, default_ms; /* medians, from timing the two in turns */
    bool improved;              /* whether `best` is not the default */
    bool set_aside;             /* as for mcl_tuning_store */
    bool out_of_time;           /* the budget ended with variants left to try */
    mcl_clock clock;            /* that the times are from */
    size_t tried;               /* variants, the default included */
    size_t rejected;            /* the sum of the next three */
    size_t not_built, refused, wrong;
} mcl_tune_report;

/* Searches the space, and stores the winner. A variant wins only if it is correct, and is at least
 * 2% faster than the default in nearly all of a series of turns. If the default itself fails, so
 * does the search. The search finishes the runtime's queue after each run, and keeps its variants
 * out of the program cache. `rt` owns the texts in `report`, which may be NULL. */
cl_int mcl_tune_search(mcl_runtime *rt, const mcl_tune_space *space, const mcl_tune_desc *desc,
                       mcl_tune_report *report);

MCL_END_DECLS

#endif

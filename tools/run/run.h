/* What the files of `malicl run` share. */
#ifndef MALICL_RUN_H
#define MALICL_RUN_H

#include <malicl/net.h>
#include <npy.h>
#include <sample.h>

enum {
    MOST_INPUTS = 64
};

/* The uses of --input or of --shape. Each is VALUE or NAME=VALUE. */
typedef struct run_list {
    const char *texts[MOST_INPUTS];
    size_t count;
} run_list;

/* Makes a plan for the sizes of `files` and `shapes`, and fills each of its inputs from its file,
 * or else with seeded noise. `*planned_ms` is mcl_clock_ms between the two. */
cl_int run_prepare(mcl_runtime *rt, mcl_net *net, const run_list *files, const run_list *shapes,
                   mcl_net_plan **plan, double *planned_ms);

/* Writes the outputs as 0.npy, 1.npy and so on. */
cl_int run_save(mcl_runtime *rt, mcl_net_plan *plan, const char *folder);

/* Compares the outputs with those in `folder`. `*error` is the largest difference, as a share of
 * the largest value that its output should have. Past `tolerance`, the call fails. */
cl_int run_compare(mcl_runtime *rt, mcl_net_plan *plan, const char *folder, double tolerance,
                   double *error);

typedef struct run_text {
    char text[200];
} run_text;

/* A shape as text, such as "1x3x224x224". */
run_text run_spell(const size_t *shape, size_t rank);

/* The start of a name, without the control characters that a terminal would obey. */
run_text run_plain(const char *name);

#endif

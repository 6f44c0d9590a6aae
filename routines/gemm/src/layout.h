/* What follows from a job: its parts of k, its scratch memory, and whether the device can run it.
 */
#ifndef MALICL_GEMM_LAYOUT_H
#define MALICL_GEMM_LAYOUT_H

#include "kernel.h"

/* The operands as the kernel takes them. */
typedef struct gemm_sides {
    gemm_operand a, b;
    bool swapped;
} gemm_sides;

gemm_sides mcl_gemm_sides_of(const gemm_job *job);

/* The scratch memory of one operand: an image of count x steps, or else a buffer. */
typedef struct gemm_panels {
    bool image;
    size_t panel_lines, count; /* lines in a panel, and panels for one matrix */
    size_t matrices;
    size_t steps; /* words in one part of k, padded */
    size_t size;  /* bytes; 0 if there is nothing to pack */
} gemm_panels;

gemm_panels mcl_gemm_panels_of(const gemm_job *job, const gemm_operand *operand);

/* How k is split. */
typedef struct gemm_parts {
    size_t count, depth;
    size_t kept; /* matrices of partial sums that each product keeps outside C */
    size_t size; /* their bytes, for the whole batch */
} gemm_parts;

gemm_parts mcl_gemm_parts_of(const gemm_job *job);

/* The work-groups that one part of k takes. */
size_t mcl_gemm_group_count(const gemm_job *job);

size_t mcl_gemm_scratch_size(const gemm_job *job);

/* What one result costs for one value of k, in the operations that mcl_budget_flops counts. */
double mcl_gemm_result_flops(const gemm_config *config);

/* Returns why the device cannot run the job, or NULL if it can. */
const char *mcl_gemm_obstacle(const gemm_job *job);

/* The same as a status, with a message. */
cl_int mcl_gemm_job_check(const gemm_job *job);

/* Whether the device can run it, with no more scratch memory than A, B and C take together. */
bool mcl_gemm_is_usable(const gemm_job *job);

/* Fits the config to the device, and works out `splits` if that is left open. Every compute unit
 * then has an even share, panels stay small, and no work-group runs into a Mali's job time-out. */
void mcl_gemm_complete(gemm_job *job);

/* Adds parts, until there are `groups` work-groups or the parts would be under `depth` words. */
void mcl_gemm_split_to_fill(gemm_job *job, size_t groups, size_t depth);

#endif

/* A plan's insides, which the routine's files and its tests share. */
#ifndef MALICL_SGEMM_PLAN_H
#define MALICL_SGEMM_PLAN_H

#include "table.h"
#include "tuning.h"

typedef struct sgemm_build sgemm_build;

/* Memory that is kept from call to call, and replaced when it is too small. */
typedef struct sgemm_scratch {
    cl_mem mem;
    bool image;
    size_t width, height; /* pixels, or bytes and 1 */
} sgemm_scratch;

struct mcl_sgemm_plan {
    mcl_runtime *rt; /* nested: it owns the plan and all below */
    sgemm_target target;
    mcl_sgemm_kernel kernel;
    sgemm_config forced; /* if it names a kernel, it is used for every product */
    sgemm_tuning tuning;
    const char *warning;

    sgemm_build *builds;
    sgemm_scratch scratch[2]; /* the panels of A and B; the first also holds parts */
    bool profiling, out_of_order;
    cl_event last; /* on such a queue, the latest command, which the next must wait for */
};

struct mcl_sgemm_packed {
    mcl_runtime *rt; /* nested in the plan's */
    const mcl_sgemm_plan *plan;
    size_t n, k;
    bool column_major;
    sgemm_config config;
    sgemm_operand operand;
};

typedef enum sgemm_step {
    SGEMM_STEP_MULTIPLY,
    SGEMM_STEP_PACK_A,
    SGEMM_STEP_PACK_B,
    SGEMM_STEP_REDUCE,
    SGEMM_STEP_COPY
} sgemm_step;

/* Which kernel a step runs, and how it is built. */
typedef struct sgemm_recipe {
    const char *file, *source, *name;
    char options[256];
} sgemm_recipe;

sgemm_recipe mcl_sgemm_recipe_for(sgemm_step step, const sgemm_config *config,
                                  const sgemm_target *target, const sgemm_product *product);

/* The kernel of a step, built on first use. The plan owns it. */
cl_int mcl_sgemm_kernel_for(mcl_sgemm_plan *plan, sgemm_step step, const sgemm_config *config,
                            const sgemm_product *product, cl_kernel *kernel);

/* Goes on without the tuning file, with the current error message as the warning. */
cl_int mcl_sgemm_drop_tuning(mcl_sgemm_plan *plan);

/* Restates `args` and picks the config, with its splits settled. `tuned` may be NULL. */
cl_int mcl_sgemm_prepare(const mcl_sgemm_plan *plan, const mcl_sgemm_args *args,
                         sgemm_product *product, sgemm_config *config, bool *tuned);

#endif

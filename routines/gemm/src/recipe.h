/* Step 2, choose: a pure function from a product and a device to the way that it is computed. */
#ifndef MALICL_GEMM_RECIPE_H
#define MALICL_GEMM_RECIPE_H

#include "table.h"
#include "tuning.h"

/* The table's recent answers. A model takes longer than a small product does on a large GPU. */
typedef struct gemm_answer {
    size_t question[5];
    gemm_config config;
} gemm_answer;

enum {
    GEMM_ANSWERS = 251
};

/* What the caller has a say in. The first of these that applies wins, and then the table. */
typedef struct gemm_wishes {
    gemm_config forced; /* if it names a kernel, it is used for every product */
    gemm_tuning tuning;
    mcl_gemm_kernel kernel;
    gemm_answer *answers; /* GEMM_ANSWERS of them, zeroed at first */
} gemm_wishes;

typedef struct gemm_piece {
    gemm_window window; /* of C; it may be empty */
    gemm_config config;
} gemm_piece;

typedef struct gemm_recipe {
    gemm_piece pieces[3];       /* the body, the fringe below it, and the fringe to its right */
    gemm_window band;           /* as much of the body as is computed at once */
    gemm_config a_sums, b_sums; /* for the line sums that zero points need; otherwise AUTO */
    size_t b_sums_offset, sums_size; /* in scratch memory: elements, and bytes in all */
    gemm_tuned *tuned;               /* the entry that the body's config comes from, if any */
} gemm_recipe;

cl_int mcl_gemm_recipe_for(const mcl_target *target, const gemm_wishes *wishes,
                           const gemm_product *product, gemm_recipe *recipe);

/* The config that sums each line of `operand`. */
cl_int mcl_gemm_sums_config(const mcl_target *target, const gemm_product *product,
                            const gemm_operand *operand, gemm_config *config);

#endif

/* The build options that kernels have in common. types.cl and output.cl say what they mean. */
#ifndef MALICL_GEMM_OPTIONS_H
#define MALICL_GEMM_OPTIONS_H

#include "kernel.h"

/* Returns `source` behind the files that every kernel starts with, built for the product's form. */
mcl_variant mcl_gemm_variant_of(const gemm_job *job, const gemm_source *source);

/* For a kernel that stores C. */
void mcl_gemm_define_output(const gemm_job *job, mcl_variant *variant);

/* The config's sizes, and how the operands are stored if the kernel reads them as they are. */
void mcl_gemm_define_tile(const gemm_job *job, mcl_variant *variant);

/* For a launch in work-groups of 8 by 8. */
void mcl_gemm_define_small_groups(const gemm_job *job, mcl_variant *variant);

/* `starts` is from gemm_starts_of, for all that the kernel loads as vectors. */
void mcl_gemm_define_alignment(const gemm_job *job, mcl_variant *variant, size_t starts);

/* For an option whose absence means 0. */
static inline void gemm_define_if(mcl_variant *variant, const char *name, size_t value) {
    if (value)
        mcl_variant_define(variant, name, value);
}

/* A number whose low bits are 0 as far as those of the start of every run are. */
static inline size_t gemm_starts_of(const gemm_operand *x) {
    return x->offset | x->stride | (x->along_k ? (x->lines > 1 ? x->ld : 0) : x->ld | x->lines);
}

#endif

/* The members of a resize_tuning that malicl::tune may change. None of them changes a result. */
#ifndef MALICL_RESIZE_SPACE_H
#define MALICL_RESIZE_SPACE_H

#include "choose.h"

/* Describes the choices around `tuning` that matter to `recipe`. `scope` owns the texts. */
cl_int mcl_resize_make_space(mcl_scope *scope, const mcl_resize_desc *desc,
                             const resize_tuning *tuning, const resize_recipe *recipe,
                             mcl_tune_space *space);

/* Copies the values of a variant of that space into `tuning`. */
void mcl_resize_apply_variant(const mcl_tune_variant *variant, resize_tuning *tuning);

#endif

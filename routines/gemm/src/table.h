/* The built-in choice of a config, from the rows of the device's family. */
#ifndef MALICL_GEMM_TABLE_H
#define MALICL_GEMM_TABLE_H

#include "layout.h"

/* Gives the job the first row that suits it, among those of `kernel` unless that is MCL_GEMM_AUTO.
 * If that row is a rated one, the later rows compete with it. */
cl_int mcl_gemm_table_choose(gemm_job *job, mcl_gemm_kernel kernel);

/* Writes up to `room` configs that a search should try for the job, and returns their number. */
size_t mcl_gemm_table_seeds(gemm_job job, gemm_config *seeds, size_t room);

#endif

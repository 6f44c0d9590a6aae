/* --tune and its options, which the dense_layer sample shares. */
#ifndef SGEMM_TUNING_H
#define SGEMM_TUNING_H

#include "sample.h"

#include <malicl/gemm.h>

typedef struct tuning {
    bool wanted;
    double seconds;   /* 0 if not given */
    const char *file; /* NULL for the usual one */
} tuning;

cl_int tuning_parse_seconds(const char *text, void *seconds);

/* clang-format off */
#define TUNING_OPTIONS(t) \
    {"--tune", NULL, option_flag, &(t).wanted, "find and keep the fastest kernel for this shape"}, \
    {"--tune-seconds", "S", tuning_parse_seconds, &(t).seconds, "its time budget (default: 60)"}, \
    {"--tuning-file", "FILE", option_text, &(t).file, "where it is kept (default: in ~/.config/malicl)"}
/* clang-format on */

/* With --tune, searches for the fastest kernel for the product, and stores it for later plans. If
 * `reports` is set, the outcome goes into the sample's report. */
cl_int tuning_search(sample *s, const tuning *t, const mcl_gemm_args *product, bool reports);

#endif

/* Searching for the fastest matrix product on the device in hand, and keeping the answer. */
#ifndef MALICL_GEMM_TUNE_H
#define MALICL_GEMM_TUNE_H

#include "gemm.h"

MCL_BEGIN_DECLS

/* The product to tune, and the time to spend on it. */
typedef struct mcl_gemm_tune_desc {
    size_t m, n, k; /* the product to tune for; each defaults to 1024 */
    size_t batch;   /* 0 stands for 1 */
    bool column_major, trans_a, trans_b;
    bool half_sums;
    mcl_type type;            /* of A and B; one tuning serves both I8 and U8, and any type of C */
    double seconds;           /* the budget; the default is 60 */
    const char *tuning_path;  /* default: the file that mcl_gemm_tuning_path names */
    mcl_progress_fn progress; /* optional; stopping the search leaves the file as it was */
    void *progress_user;
    bool shared_a, shared_b; /* as a batch's `a.shared` and `b.shared`; a packed B is shared */
} mcl_gemm_tune_desc;

/* What a search found. */
typedef struct mcl_gemm_tune_report {
    char parameters[128];          /* of the winner, which is the default unless one beat it */
    double gflops, default_gflops; /* from timing the two in turns */
    size_t tried, rejected;        /* rejected: failed to build or launch, or gave a wrong result */
    bool set_aside; /* the old file could not be used, and is kept as FILE.old or FILE.old2... */
} mcl_gemm_tune_report;

/* Tunes one shape and adds it to the file, which later plans read. Shapes that are already there
 * are kept. A damaged file is set aside. `desc` and `report` may be NULL. */
cl_int mcl_gemm_tune(mcl_runtime *rt, const mcl_gemm_tune_desc *desc, mcl_gemm_tune_report *report);

/* Writes the path of a device's usual tuning file: MALICL_SGEMM_TUNING if that is set, or else
 * malicl/sgemm-DEVICE.txt under XDG_CONFIG_HOME or ~/.config. The one file serves every type.
 * Returns `path`, or NULL if there is no such place. */
const char *mcl_gemm_tuning_path(const mcl_device_info *device, char *path, size_t size);

MCL_END_DECLS

#endif

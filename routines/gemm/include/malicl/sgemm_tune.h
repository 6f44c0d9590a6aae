/* Searching for the fastest SGEMM on the device in hand, and keeping the answer in a file. */
#ifndef MALICL_SGEMM_TUNE_H
#define MALICL_SGEMM_TUNE_H

#include "sgemm.h"

MCL_BEGIN_DECLS

typedef struct mcl_sgemm_tune_desc {
    size_t m, n, k; /* the product to tune for; each defaults to 1024 */
    bool column_major, trans_a, trans_b;
    double seconds;           /* the budget; the default is 60 */
    const char *tuning_path;  /* default: mcl_sgemm_tuning_path */
    mcl_progress_fn progress; /* optional; stopping the search leaves the file as it was */
    void *progress_user;
} mcl_sgemm_tune_desc;

typedef struct mcl_sgemm_tune_report {
    char parameters[128];          /* of the winner, which is the default unless one beat it */
    double gflops, default_gflops; /* from timing the two in turns */
    size_t tried, rejected;        /* rejected: failed to build or launch, or gave a wrong result */
    bool set_aside; /* the file could not be used, and is kept as FILE.old or FILE.old2... */
} mcl_sgemm_tune_report;

/* Tunes one shape and adds it to the file, which later plans read. Shapes already there are kept.
 * A file that is damaged or foreign is set aside. `desc` and `report` may be NULL. */
cl_int mcl_sgemm_tune(mcl_runtime *rt, const mcl_sgemm_tune_desc *desc,
                      mcl_sgemm_tune_report *report);

/* Where a device's tuning file is by default: MALICL_SGEMM_TUNING, or else malicl/sgemm-DEVICE.txt
 * under XDG_CONFIG_HOME or ~/.config. Returns `path`, or NULL if there is no such place. */
const char *mcl_sgemm_tuning_path(const mcl_device_info *device, char *path, size_t size);

MCL_END_DECLS

#endif

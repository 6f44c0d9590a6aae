/* What the checks of `malicl doctor` share. Each check adds findings, and may read what the checks
 * of the layers below it have learned. */
#ifndef DOCTOR_H
#define DOCTOR_H

#define _GNU_SOURCE
#define _FILE_OFFSET_BITS 64
#include <malicl/malicl.h>

#include <limits.h>
#include <stdlib.h>
#include <string.h>

typedef struct finding {
    char layer[24];
    char detail[2048];
    char fix[512]; /* empty if all is well */
} finding;

typedef struct fact {
    char name[40];
    char value[4096];
    bool is_text; /* and not a number or a truth value */
} fact;

typedef enum kernel_driver {
    DRIVER_NO_MALI,
    DRIVER_UTGARD, /* a Mali-400 or 450: no driver gives it OpenCL */
    DRIVER_UNBOUND,
    DRIVER_ARM,
    DRIVER_OPEN /* Panfrost or Panthor */
} kernel_driver;

/* It holds no pointers, since a child process fills most of it. */
typedef struct examination {
    finding findings[96];
    fact facts[40];
    size_t finding_count, fact_count;
    char step[PATH_MAX]; /* what is being tried, in case the driver never returns from it */

    kernel_driver driver;
    char driver_release[64]; /* of Arm's kernel driver, if it tells */
    bool node_opens;         /* the GPU's device node */
    bool mali_explained;     /* a finding already says why libmali has no GPU */
    bool has_libmali, has_rusticl;
    bool device_works, mali_works; /* some platform has one that answers its queries */
    bool kernel_ran;
    bool program_fails;
} examination;

void note_ok(examination *exam, const char *layer, const char *format, ...) MCL_PRINTF(3, 4);
void note_problem(examination *exam, const char *layer, const char *fix, const char *format, ...)
    MCL_PRINTF(4, 5);
void note_step(examination *exam, const char *format, ...) MCL_PRINTF(2, 3);
void note_fact(examination *exam, const char *name, bool is_text, const char *format, ...)
    MCL_PRINTF(4, 5);

/* A kernel ran, and no Mali in the machine is out of reach. Problems are then only warnings. */
bool is_healthy(const examination *exam);

/* If the kernel driver or the device node keeps the Mali out of reach, returns a fix that points
 * there, since nothing done to a later layer can help. Otherwise returns `fix`. */
const char *unless_caused_below(const examination *exam, const char *fix);

void print_text(const examination *exam);
void print_json(const examination *exam);

/* `root` is put before /sys, /dev and /etc. */
void check_system(examination *exam, const char *root);
void check_icd_files(examination *exam, const char *root);
void check_libraries(examination *exam);
void check_platforms(examination *exam);
void check_device(examination *exam, const char *spec);
void check_program(examination *exam, const char *path);

#define FIX_GLIBC                                                                                  \
    "it was built for a newer glibc than this system's: build it against a sysroot of this "       \
    "system's release (toolchains/make-sysroot), or get the build that is meant for this release"
#define FIX_SYMBOL_VERSIONS                                                                        \
    "install the ICD loader (ocl-icd-libopencl1) as libOpenCL.so.1, or link with malicl::loader"

#endif

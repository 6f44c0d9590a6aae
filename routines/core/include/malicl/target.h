/* What a routine's choice of kernels depends on, beside the work itself. */
#ifndef MALICL_TARGET_H
#define MALICL_TARGET_H

#include <malicl/malicl.h>

MCL_BEGIN_DECLS

/* The instruction that multiplies four pairs of bytes and adds them up. */
typedef enum mcl_dot {
    MCL_DOT_NONE,          /* there is none, or the driver only emulates it */
    MCL_DOT_KHRONOS,       /* dot_4x8packed_ss_int */
    MCL_DOT_ARM,           /* arm_dot */
    MCL_DOT_ARM_ACCUMULATE /* arm_dot_acc, which adds to the sum as well */
} mcl_dot;

typedef struct mcl_target {
    const mcl_device_info *device;
    mcl_device_family family;
    size_t units;         /* compute units, at least 1 */
    bool half_arithmetic; /* kernels can compute in fp16, even if `device->fp16` is false */
    bool exact_natives;   /* native_exp and native_recip are known to be within a few ulps */
    mcl_dot dot;
} mcl_target;

/* `device` must outlive the result. */
mcl_target mcl_target_of(const mcl_device_info *device);

MCL_END_DECLS

#endif

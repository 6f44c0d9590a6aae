/* What every malicl header starts from: the OpenCL headers and checked size arithmetic.
 *
 * Conventions of the whole library:
 *  - A `_desc` struct holds options. Zero it, then set what you need: zero is the default.
 *  - A `reserved` member is room for later releases. Leave it zero.
 *  - Pointers passed in are borrowed for the call, unless a declaration says otherwise.
 *  - After a failure, the object that a `_create` or an `_open` was to give is NULL. */
#ifndef MALICL_BASE_H
#define MALICL_BASE_H

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#endif
/* Midgard's driver is OpenCL 1.2, so the calls that 2.0 deprecated are the portable ones. */
#ifndef CL_USE_DEPRECATED_OPENCL_1_2_APIS
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#endif

#include <CL/cl.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* clang-format off */
#ifdef __cplusplus
#define MCL_BEGIN_DECLS extern "C" {
#define MCL_END_DECLS }
#else
#define MCL_BEGIN_DECLS
#define MCL_END_DECLS
#endif
/* clang-format on */

#define MCL_PRINTF(format_index, first_index)                                                      \
    __attribute__((format(printf, format_index, first_index)))

#define MCL_COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* A version as one comparable number, packed as OpenCL 3.0 packs it. */
#define MCL_VERSION(major, minor, patch)                                                           \
    (((cl_uint)(major) << 22) | ((cl_uint)(minor) << 12) | (cl_uint)(patch))

/* These two saturate: a result too large for size_t is SIZE_MAX, which every allocation refuses.
 * A whole expression can therefore be computed first and checked once. */
static inline size_t mcl_size_add(size_t a, size_t b) {
    return a > SIZE_MAX - b ? SIZE_MAX : a + b;
}

static inline size_t mcl_size_mul(size_t a, size_t b) {
    return b != 0 && a > SIZE_MAX / b ? SIZE_MAX : a * b;
}

/* How many steps cover `size`. `step` must not be 0. */
static inline size_t mcl_size_div_up(size_t size, size_t step) {
    return size / step + (size % step != 0 ? 1 : 0);
}

/* The next multiple of `step`, saturating. */
static inline size_t mcl_size_round_up(size_t size, size_t step) {
    return mcl_size_mul(mcl_size_div_up(size, step), step);
}

static inline size_t mcl_size_min(size_t a, size_t b) {
    return a < b ? a : b;
}

static inline size_t mcl_size_max(size_t a, size_t b) {
    return a > b ? a : b;
}

#endif

/* Every malicl header includes this one. It brings in OpenCL and checked size arithmetic.
 *
 * The whole library follows these conventions:
 *  - A `_desc` struct holds options. Zero it and set what you need, since zero is the default.
 *  - A function does not keep a pointer that you pass, unless its comment says so.
 *  - If a `_create` or `_open` function fails, it sets the object that it would give to NULL. */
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
#elif defined(MCL_BUILDING_SHARED) /* a shared library exports what stands between the two */
#define MCL_BEGIN_DECLS _Pragma("GCC visibility push(default)")
#define MCL_END_DECLS _Pragma("GCC visibility pop")
#else
#define MCL_BEGIN_DECLS
#define MCL_END_DECLS
#endif
/* clang-format on */

/* Has the compiler check a function's arguments against its format. */
#define MCL_PRINTF(format_index, first_index)                                                      \
    __attribute__((format(printf, format_index, first_index)))

/* The number of elements in an array. */
#define MCL_COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* Packs a version into one number that can be compared, in the way that OpenCL 3.0 does. */
#define MCL_VERSION(major, minor, patch)                                                           \
    (((cl_uint)(major) << 22) | ((cl_uint)(minor) << 12) | (cl_uint)(patch))

/* Returns a + b, or SIZE_MAX if that does not fit a size_t. Every allocation refuses
 * that size, so you can compute a whole expression first and check it once. */
static inline size_t mcl_size_add(size_t a, size_t b) {
    return a > SIZE_MAX - b ? SIZE_MAX : a + b;
}

/* Returns a * b, or SIZE_MAX in the same way. */
static inline size_t mcl_size_mul(size_t a, size_t b) {
    return b != 0 && a > SIZE_MAX / b ? SIZE_MAX : a * b;
}

/* Divides and rounds up. The result is SIZE_MAX if `step` is 0. */
static inline size_t mcl_size_div_up(size_t size, size_t step) {
    return step == 0 ? SIZE_MAX : size / step + (size % step != 0 ? 1 : 0);
}

/* Rounds up to a multiple of `step`. The result is SIZE_MAX if that does not fit, or if `step`
 * is 0. */
static inline size_t mcl_size_round_up(size_t size, size_t step) {
    return mcl_size_mul(mcl_size_div_up(size, step), step == 0 ? 1 : step);
}

/* Returns the lesser of two sizes. */
static inline size_t mcl_size_min(size_t a, size_t b) {
    return a < b ? a : b;
}

/* Returns the greater of two sizes. */
static inline size_t mcl_size_max(size_t a, size_t b) {
    return a > b ? a : b;
}

#endif

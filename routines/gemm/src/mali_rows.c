/* The kernel that each Mali gets for each kind of product. The rows rest on Mesa's compiler: see
 * docs/performance.md. tests/gemm/defaults.c finds them all, to run them and to check for spills.
 */
#include "kernel.h"

/* clang-format off */
/* A work-item has 8 vector registers, or 16 in a small group. The tile shrinks where a bias, an
 * activation or a quantisation needs some of them. */
static const gemm_row midgard[] = {
    /*      tile    group  depth */
    {THIN(  1, 4,   8,  8,   1, 4), {.few = 1, .many = 4, .k = 256, ACROSS}},
    {THIN(  1, 1,   4, 16,   1, 4), {.few = 1, .k = 256}},
    {IMAGE( 4, 4,   8,  8,   1, 2), {.m = 8, .n = 8, .forms = HALVES, .emulated = true, .plain = true}},
    {IMAGE( 4, 4,   8,  8,   1, 1), {.m = 8, .n = 8, .plain = true}},
    {IMAGE( 2, 4,   8,  8,   1, 1), {.m = 8, .n = 8, .forms = ~BYTES}},
    {IMAGE( 1, 4,   8,  8,   1, 1), {.m = 8, .n = 8}},
    {TILE(  2, 4,   0,  0,   1),    {.m = 2, .forms = FLOATS, .plain = true}},
    {TILE(  1, 4,   0,  0,   1),    {.forms = FLOATS, .plain = true}},
    {TILE(  1, 4,   8,  8,   1),    {ALWAYS}},
};

/* From Bifrost on, a work-item has 64 registers. */
static const gemm_row later[] = {
    {THIN(  1, 4,  16,  4,   4, 4), {.few = 2, .many = 4, .k = 256, ACROSS, .forms = FLOATS | HALVES}},
    {THIN(  1, 4,  16,  4,   1, 4), {.few = 2, .many = 4, .k = 256, ACROSS}},
    {THIN(  1, 2,   4, 16,   2, 4), {.few = 2, .k = 256, ALONG, .few_along = true, .forms = FLOATS}},
    {THIN(  1, 2,   4, 16,   1, 4), {.few = 2, .k = 256, ALONG, .few_along = true, .forms = ~BYTES}},
    {THIN(  1, 1,   4, 16,   1, 4), {.few = 2, .k = 256}},
    {IMAGE( 4, 4,   8,  8,   1, 1), {.m = 16, .n = 16, .forms = BYTES, .emulated = true}},
    {PACKED(4, 4,   8,  8,   1, 4), {.m = 16, .n = 16, .forms = BYTES, .emulated = true}},
    {IMAGE( 4, 8,   8,  8,   4, 2), {.m = 16, .n = 16, .forms = HALVES, .emulated = true}},
    {IMAGE( 4, 8,   8,  8,   4, 1), {.m = 16, .n = 16}},
    {PACKED(4, 8,   8,  8,   2, 4), {.m = 16, .n = 16}},
    {TILE(  4, 4,   0,  0,   4),    {.m = 3, .forms = FLOATS | HALVES}},
    {TILE(  4, 4,   0,  0,   1),    {.m = 3}},
    {TILE(  1, 4,   0,  0,   4),    {.forms = FLOATS | HALVES}},
    {TILE(  1, 4,   0,  0,   1),    {ALWAYS}},
};
/* clang-format on */

/* The thin kernel has no registers to spare for a quantisation here, so that is left to the launch
 * that adds up the parts. */
static void split_thin_on_midgard(gemm_job *job) {
    mcl_gemm_split_thin_on_gpu(job);
    if (job->product->form == GEMM_BYTE_QUADS && job->product->epilogue.present)
        job->config.splits = (unsigned)mcl_size_max(job->config.splits, 2);
}

/* A Mali loads a vector of floats from any address at full speed. */
const gemm_family mcl_gemm_midgard = {midgard,
                                      MCL_COUNT(midgard),
                                      .simd = true,
                                      .small_groups = true,
                                      .aligned_forms = ~FLOATS,
                                      .split_thin = split_thin_on_midgard};
const gemm_family mcl_gemm_later_mali = {later, MCL_COUNT(later), .aligned_forms = ~FLOATS,
                                         .split_thin = mcl_gemm_split_thin_on_gpu};

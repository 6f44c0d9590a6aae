#include "table.h"

/* clang-format off */
#define NAIVE                    {MCL_GEMM_NAIVE,  1, 1, .depth = 0}
#define TILE(r, c, x, y, d)      {MCL_GEMM_TILE,   r, c, x, y, .depth = (d)}
#define PACKED(r, c, x, y, d, v) {MCL_GEMM_PACKED, r, c, x, y, .depth = (d), .vector = (v)}
#define IMAGE(r, c, x, y, d, i)  {MCL_GEMM_IMAGE,  r, c, x, y, .depth = (d), .images = (i)}
#define LOCAL(r, c, x, y, d)     {MCL_GEMM_LOCAL,  r, c, x, y, .depth = (d)}
#define THIN(r, c, x, y, d, v)   {MCL_GEMM_THIN,   r, c, x, y, .depth = (d), .vector = (v)}
#define BLOCK(r, c, x, y, d, v)  {MCL_GEMM_BLOCK,  r, c, x, y, .depth = (d), .vector = (v)}
#define STREAM(r, c, x, d, v)    {MCL_GEMM_STREAM, r, c, x, 1, .depth = (d), .vector = (v)}

#define MIDGARD  MCL_FAMILY_MIDGARD
#define BIFROST  MCL_FAMILY_BIFROST
#define VALHALL  MCL_FAMILY_VALHALL
#define DISCRETE MCL_FAMILY_DISCRETE
#define CPU      MCL_FAMILY_CPU
#define ANY      GEMM_ANY_FAMILY

#define ALWAYS     .m = 0
#define ON_REQUEST .on_request = true
#define ALONG      .storage = GEMM_ALONG
#define ACROSS     .storage = GEMM_ACROSS
#define FLOATS     .forms = 1 << GEMM_FLOATS
#define HALVES     .forms = 1 << GEMM_HALVES
#define BYTES      .forms = 1 << GEMM_BYTE_QUADS
#define FLOAT_SUMS .forms = (1 << GEMM_FLOATS | 1 << GEMM_HALVES)
#define NOT_BYTES  .forms = ((1 << GEMM_BYTE_QUADS) - 1)

/* A small product is quicker in one launch than split in two, unless its sums are long or strided. */
#define ONE_LAUNCH .deepest = 3072, .few_along = true, FLOAT_SUMS

/* Bifrost and Valhall both give a work-item 64 registers. */
#define LATER_MALI(family) \
    {family,   THIN(  1,  2,   4,  16,   2,  4), {.few = 2, .k = 256, ALONG, FLOATS}}, \
    {family,   THIN(  1,  2,   4,  16,   1,  4), {.few = 2, .k = 256, ALONG}}, \
    {family,   THIN(  1,  4,  16,   4,   4,  4), {.few = 2, .k = 256, ACROSS, FLOAT_SUMS}}, \
    {family,   THIN(  1,  4,  16,   4,   1,  4), {.few = 2, .k = 256, ACROSS}}, \
    {family,   IMAGE( 4,  4,   8,   8,   1,  1), {.m = 16, .n = 16, BYTES, .emulated = true}}, \
    {family,   PACKED(4,  4,   8,   8,   1,  4), {.m = 16, .n = 16, BYTES, .emulated = true}}, \
    {family,   IMAGE( 4,  8,   8,   8,   4,  2), {.m = 16, .n = 16, HALVES, .emulated = true}}, \
    {family,   IMAGE( 4,  8,   8,   8,   4,  1), {.m = 16, .n = 16}}, \
    {family,   PACKED(4,  8,   8,   8,   2,  4), {.m = 16, .n = 16}}, \
    {family,   TILE(  4,  4,   0,   0,   4),     {.m = 3, FLOAT_SUMS}}, \
    {family,   TILE(  4,  4,   0,   0,   1),     {.m = 3}}, \
    {family,   TILE(  1,  4,   0,   0,   4),     {FLOAT_SUMS}}, \
    {family,   TILE(  1,  4,   0,   0,   1),     {ALWAYS}}

/* The Mali rows rest on Mesa's compiler, and the others on timings: see docs/gemm.md.
 * kernels/mali-kernels.txt lists the builds that the Mali rows lead to. */
const gemm_row mcl_gemm_table[] = {
    /* family          tile     group  depth */
    {MIDGARD,  THIN(  1,  1,   4,  16,   1,  4), {.few = 1, .k = 256, ALONG}},
    {MIDGARD,  THIN(  1,  4,   8,   8,   1,  4), {.few = 1, .k = 256, ACROSS}},
    {MIDGARD,  IMAGE( 4,  4,   8,   8,   1,  2), {.m = 8, .n = 8, HALVES, .emulated = true, .plain = true}},
    {MIDGARD,  IMAGE( 4,  4,   8,   8,   1,  1), {.m = 8, .n = 8, .plain = true}},
    {MIDGARD,  IMAGE( 2,  4,   8,   8,   1,  1), {.m = 8, .n = 8, NOT_BYTES}},
    {MIDGARD,  IMAGE( 1,  4,   8,   8,   1,  1), {.m = 8, .n = 8}},
    {MIDGARD,  TILE(  2,  4,   0,   0,   1),     {.m = 2, FLOATS, .plain = true}},
    {MIDGARD,  TILE(  1,  4,   0,   0,   1),     {FLOATS, .plain = true}},
    {MIDGARD,  TILE(  1,  4,   8,   8,   1),     {ALWAYS}},

    LATER_MALI(BIFROST),
    LATER_MALI(VALHALL),

    {DISCRETE, THIN(  1,  2,   2,  64,   4,  4), {.few = 1, .k = 512, ALONG}},
    {DISCRETE, THIN(  1,  2,  16,   8,   2,  4), {.few = 1, ALONG}},
    {DISCRETE, THIN(  1, 16,   8,  32,   2, 16), {.few = 1, .many = 8192, ACROSS, BYTES}},
    {DISCRETE, THIN(  1,  8,   8,  32,   4,  8), {.few = 1, .many = 8192, ACROSS}},
    {DISCRETE, THIN(  1,  4,   8,  32,  16,  4), {.few = 1, .many = 2048, .k = 2048, ACROSS, FLOAT_SUMS}},
    {DISCRETE, THIN(  1,  4,   4,  64,   8,  4), {.few = 1, ACROSS}},
    {DISCRETE, THIN(  2,  4,   2,  64,   2,  4), {.few = 2, .k = 512, ALONG}},
    {DISCRETE, THIN(  4,  4,   2,  64,   1,  4), {.few = 4, .k = 512, ALONG}},
    {DISCRETE, THIN(  2,  4,   8,  32,   8,  4), {.few = 4, ACROSS}},
    {DISCRETE, THIN(  4,  4,   4,  32,   4,  4), {.k = 512, .millions = 20, ONE_LAUNCH}},
    {DISCRETE, THIN(  4,  4,   8,  16,   4,  4), {.k = 256, .millions = 56, ONE_LAUNCH}},
    {DISCRETE, LOCAL( 8, 16,   8,  16,   8),     {NOT_BYTES}},
    {DISCRETE, LOCAL( 8, 16,   8,  16,  16),     {BYTES}},
    {DISCRETE, LOCAL( 8,  8,  16,  16,   8),     {ALWAYS}},
    {DISCRETE, LOCAL( 8,  8,  16,   8,   8),     {ALWAYS}},
    {DISCRETE, LOCAL( 8,  8,   8,  16,   8),     {ALWAYS}},
    {DISCRETE, LOCAL( 8,  8,   4,  16,   8),     {ALWAYS}},
    {DISCRETE, LOCAL(20,  4,  32,   2,   8),     {ALWAYS}},
    {DISCRETE, LOCAL(12,  4,  32,   4,  16),     {ALWAYS}},
    {DISCRETE, LOCAL( 8,  4,  32,   4,  16),     {ALWAYS}},
    {DISCRETE, LOCAL( 8,  4,  16,   8,  16),     {ALWAYS}},
    {DISCRETE, LOCAL( 4,  4,  32,   4,  16),     {ALWAYS}},
    {DISCRETE, LOCAL( 4,  4,   4,  32,  32),     {ALWAYS}},
    {DISCRETE, LOCAL( 4,  4,   8,   8,  16),     {ALWAYS}},

    {CPU,      THIN(  1,  4,   1,   1,   2, 16), {.few = 1, .k = 16, ALONG}},
    {CPU,      THIN(  4,  4,   1,   1,   1, 16), {.few = 4, .k = 256, ALONG, .compact = true}},
    {CPU,      THIN(  8,  3,   1,   1,   1, 16), {.few = 8, .k = 256, ALONG, .compact = true}},
    {CPU,      STREAM(1, 64,  32,        8, 16), {.few = 1, .many = 64, ACROSS}},
    {CPU,      STREAM(4, 64,  16,        8, 16), {.few = 4, .many = 64, ACROSS}},
    {CPU,      STREAM(8, 32,  32,        8, 16), {.few = 16, .many = 256, ACROSS}},
    {CPU,      BLOCK( 6, 64,  16,  32, 128, 16), {.few = 128, .n = 512, ACROSS, FLOATS}},
    {CPU,      BLOCK( 6, 64,   4,  32, 512, 16), {.n = 33}},
    {CPU,      BLOCK( 8, 32,   1,  32, 512, 16), {.m = 4, .n = 17}},
    {CPU,      BLOCK( 8, 16,   1,  32, 512, 16), {.m = 4}},
    {CPU,      THIN(  1,  4,   1,   1,   2,  8), {.few = 1, .k = 16, ALONG}},
    {CPU,      THIN(  4,  2,   1,   1,   1,  8), {.few = 4, .k = 256, ALONG, .compact = true}},
    {CPU,      STREAM(1, 32, 128,        8,  8), {.few = 1, .many = 64, ACROSS}},
    {CPU,      STREAM(4, 16,  64,        8,  8), {.few = 4, .many = 64, ACROSS}},
    {CPU,      STREAM(8,  8, 128,        8,  8), {.few = 16, .many = 256, ACROSS}},
    {CPU,      BLOCK( 6, 16,   8,  32, 512,  8), {.m = 4}},
    {CPU,      PACKED(4, 24,   8,   1,   4,  8), {.m = 4, .n = 12}},
    {CPU,      TILE(  2, 16,   1,   1,   4),     {.n = 16}},

    /* Any family's last resort, and the kernels that it has no row for. */
    {ANY,      TILE(  4,  4,   0,   0,   4),     {ALWAYS}},
    {ANY,      NAIVE,                            {ON_REQUEST}},
    {ANY,      PACKED(4,  4,   0,   0,   1,  4), {ON_REQUEST}},
    {ANY,      IMAGE( 4,  4,   0,   0,   1,  1), {ON_REQUEST}},
    {ANY,      LOCAL( 4,  4,   8,   8,  16),     {ON_REQUEST}},
    {ANY,      THIN(  1,  4,   4,   4,   1,  4), {ON_REQUEST}},
    {ANY,      BLOCK( 4,  4,   4,   4,  64,  4), {ON_REQUEST}},
    {ANY,      STREAM(2,  4,   8,        8,  4), {ON_REQUEST}},
};
/* clang-format on */
const size_t mcl_gemm_table_size = MCL_COUNT(mcl_gemm_table);

static bool suits(const gemm_row *row, const gemm_target *target, const gemm_product *product) {
    const gemm_condition *when = &row->when;
    const size_t m = product->a.lines, n = product->b.lines;
    const bool native =
        product->form == GEMM_BYTE_QUADS ? target->dot != GEMM_DOT_PLAIN : target->half_arithmetic;
    const double work = (double)m * (double)n * (double)product->k * (double)product->batch;
    if ((row->family != target->family && row->family != GEMM_ANY_FAMILY) || m < when->m ||
        n < when->n || product->k < when->k || mcl_size_max(m, n) < when->many ||
        (when->few && mcl_size_min(m, n) > when->few) ||
        (when->deepest && product->k > when->deepest) ||
        (when->millions && work > 1e6 * when->millions) || (when->emulated && native) ||
        (when->plain && product->epilogue.present) ||
        (when->forms && !(when->forms >> product->form & 1)))
        return false;
    if (row->family == CPU &&
        row->config.vector > mcl_size_max(target->device->float_vector_width, 8))
        return false;
    const gemm_sides sides = mcl_gemm_sides_of(&row->config, product);
    if (when->few_along && !sides.few.along_k)
        return false;
    if (when->compact && !sides.few.along_k &&
        (sides.few.ld != sides.few.lines || gemm_per_word(product->form) > 1))
        return false;
    return !when->storage || sides.many.along_k == (when->storage == GEMM_ALONG);
}

cl_int mcl_gemm_table_choose(const gemm_target *target, mcl_gemm_kernel kernel,
                             const gemm_product *product, gemm_config *config) {
    const bool named = kernel != MCL_GEMM_AUTO;
    double best_time = 0;
    for (const gemm_row *row = mcl_gemm_table; row < mcl_gemm_table + mcl_gemm_table_size; row++) {
        if ((named ? row->config.kernel != kernel : row->when.on_request) ||
            (best_time > 0 && row->config.kernel != MCL_GEMM_LOCAL) || !suits(row, target, product))
            continue;
        gemm_config trial = row->config;
        if (row->when.compact)
            trial.rows =
                (unsigned)mcl_size_max(mcl_size_min(product->a.lines, product->b.lines), 1);
        mcl_gemm_balance(target, product, &trial);
        const bool usable = !mcl_gemm_obstacle(target, &trial, product) &&
                            (named || mcl_gemm_is_thrifty(&trial, product));
        const double time = usable && trial.kernel == MCL_GEMM_LOCAL
                                ? 1 + mcl_gemm_modelled_time(target, &trial, product)
                                : 0;
        if (best_time == 0 || (usable && time < best_time)) {
            *config = trial;
            best_time = time;
        }
        if (usable && best_time == 0)
            break;
    }
    return mcl_gemm_config_check(target, config, product);
}

bool mcl_gemm_row_is_promising(const gemm_row *row, const gemm_target *target,
                               const gemm_product *product) {
    const mcl_gemm_kernel kernel = row->config.kernel;
    if (row->family == GEMM_ANY_FAMILY)
        return kernel > MCL_GEMM_NAIVE && kernel <= MCL_GEMM_LOCAL;
    return row->when.few ? suits(row, target, product) : row->family == target->family;
}

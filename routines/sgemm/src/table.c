#include "table.h"

/* clang-format off */
#define NAIVE                    {MCL_SGEMM_NAIVE,  1, 1, .depth = 0}
#define TILE(r, c, x, y, d)      {MCL_SGEMM_TILE,   r, c, x, y, .depth = (d)}
#define PACKED(r, c, x, y, d, v) {MCL_SGEMM_PACKED, r, c, x, y, .depth = (d), .vector = (v)}
#define IMAGE(r, c, x, y, d, i)  {MCL_SGEMM_IMAGE,  r, c, x, y, .depth = (d), .images = (i)}
#define LOCAL(r, c, x, y, d)     {MCL_SGEMM_LOCAL,  r, c, x, y, .depth = (d)}

/* The Mali rows rest on Mesa's compiler, the others on timings: see docs/sgemm.md.
 * kernels/mali-kernels.txt lists the builds that the Mali rows lead to. */
const sgemm_row mcl_sgemm_table[] = {
    /* family          m    n  fill        tile    group  depth */
    {SGEMM_MIDGARD,    8,   8,  0, IMAGE( 4,  4,  8,  8,  1, 1), false},
    {SGEMM_MIDGARD,    2,   0,  0, TILE(  2,  4,  0,  0,  1),    false},
    {SGEMM_MIDGARD,    0,   0,  0, TILE(  1,  4,  0,  0,  1),    false},

    {SGEMM_BIFROST,   16,  16,  0, IMAGE( 4,  8,  8,  8,  4, 1), false},
    {SGEMM_BIFROST,   16,  16,  0, PACKED(4,  8,  8,  8,  2, 4), false},
    {SGEMM_BIFROST,    3,   0,  0, TILE(  4,  4,  0,  0,  4),    false},
    {SGEMM_BIFROST,    0,   0,  0, TILE(  1,  4,  0,  0,  4),    false},

    {SGEMM_VALHALL,   16,  16,  0, IMAGE( 4,  8,  8,  8,  4, 1), false},
    {SGEMM_VALHALL,   16,  16,  0, PACKED(4,  8,  8,  8,  2, 4), false},
    {SGEMM_VALHALL,    3,   0,  0, TILE(  4,  4,  0,  0,  4),    false},
    {SGEMM_VALHALL,    0,   0,  0, TILE(  1,  4,  0,  0,  4),    false},

    {SGEMM_DISCRETE, 128, 128, 90, LOCAL( 8, 16,  8, 16,  8),    false},
    {SGEMM_DISCRETE,  48,  96, 12, LOCAL( 8,  8, 16,  8,  8),    false},
    {SGEMM_DISCRETE,  48,  48, 12, LOCAL( 8,  8,  8,  8,  8),    false},
    {SGEMM_DISCRETE,   0,   0,  0, LOCAL( 4,  4,  8,  8, 16),    false},

    {SGEMM_CPU,        4,  12,  0, PACKED(4, 24,  8,  1,  4, 8), false},
    {SGEMM_CPU,        0,  16,  0, TILE(  2, 16,  1,  1,  4),    false},

    /* Any family's last resort, and the steps of the ladder that it has no row for. */
    {SGEMM_ANY,        0,   0,  0, TILE(  4,  4,  0,  0,  4),    false},
    {SGEMM_ANY,        0,   0,  0, NAIVE,                        true},
    {SGEMM_ANY,        0,   0,  0, PACKED(4,  4,  0,  0,  1, 4), true},
    {SGEMM_ANY,        0,   0,  0, IMAGE( 4,  4,  0,  0,  1, 1), true},
    {SGEMM_ANY,        0,   0,  0, LOCAL( 4,  4,  8,  8, 16),    true},
};
/* clang-format on */
const size_t mcl_sgemm_table_size = MCL_COUNT(mcl_sgemm_table);

static bool suits(const sgemm_row *row, const sgemm_target *target, const sgemm_product *product) {
    return product->a.lines >= row->min_m && product->b.lines >= row->min_n &&
           (!row->min_fill || 100 * mcl_sgemm_fill(target, &row->config, product) >= row->min_fill);
}

cl_int mcl_sgemm_table_choose(const sgemm_target *target, mcl_sgemm_kernel kernel,
                              const sgemm_product *product, sgemm_config *config) {
    const bool named = kernel != MCL_SGEMM_AUTO;
    cl_int status = CL_INVALID_VALUE;
    for (const sgemm_row *row = mcl_sgemm_table; row < mcl_sgemm_table + mcl_sgemm_table_size;
         row++) {
        if ((row->family != target->family && row->family != SGEMM_ANY) ||
            (named ? row->config.kernel != kernel : row->on_request) ||
            !suits(row, target, product))
            continue;
        *config = row->config;
        mcl_sgemm_choose_splits(target, product, config);
        if (!named && !mcl_sgemm_is_thrifty(config, product))
            continue;
        status = mcl_sgemm_config_check(config, target, product);
        if (status == CL_SUCCESS)
            break;
    }
    return status;
}

double mcl_sgemm_launch_limit(const sgemm_target *target, const sgemm_config *config) {
    /* 100 ms at 10, 20 and 40 GFLOPS: a modest rate for a small GPU of each family. */
    static const double limits[SGEMM_ANY] = {
        [SGEMM_MIDGARD] = 0.5e9, [SGEMM_BIFROST] = 1e9, [SGEMM_VALHALL] = 2e9};
    /* Less reuse means more loads for each multiply-add, and a lower rate. */
    const unsigned tile = config->rows * config->cols;
    return limits[target->family] / (tile < 8 ? 16 : tile < 16 || !mcl_sgemm_packs(config) ? 4 : 1);
}

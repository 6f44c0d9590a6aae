#include "table.h"

/* One config of each kernel, for a caller who names a kernel that the family has no row for. The
 * first is also every family's last resort. */
/* clang-format off */
static const gemm_config spares[] = {
    TILE(  4, 4,  0, 0,   4),
    PACKED(4, 4,  0, 0,   1, 4),
    IMAGE( 4, 4,  0, 0,   1, 1),
    LOCAL( 4, 4,  8, 8,  16),
    THIN(  1, 4,  4, 4,   1, 4),
    BLOCK( 4, 4,  4, 4,  64, 4),
    STREAM(2, 4,  8,      8, 4),
    {MCL_GEMM_NAIVE, .rows = 1, .cols = 1},
};
/* clang-format on */
enum {
    GENERAL_SPARES = 4 /* the first few suit any device and shape well enough for a search to try */
};

static bool suits(const gemm_job *job, const gemm_condition *when) {
    const gemm_product *p = job->product;
    const size_t m = p->a.lines, n = p->b.lines;
    const bool native = p->form == GEMM_BYTE_QUADS ? job->target->dot != MCL_DOT_NONE
                                                   : job->target->half_arithmetic;
    const double work = (double)m * (double)n * (double)p->k * (double)p->batch;
    if (m < when->m || n < when->n || p->k < when->k || mcl_size_max(m, n) < when->many ||
        (when->few && mcl_size_min(m, n) > when->few) || (when->deepest && p->k > when->deepest) ||
        (when->millions && work > 1e6 * when->millions) || (when->emulated && native) ||
        (when->plain && p->epilogue.present) || (when->forms && !(when->forms >> p->form & 1)) ||
        job->target->device->float_vector_width < when->lanes)
        return false;
    const gemm_sides sides = mcl_gemm_sides_of(job);
    const bool dense = sides.a.ld == sides.a.lines && gemm_per_word(p->form) == 1;
    if (!sides.a.along_k && (when->few_along || (when->compact && !dense)))
        return false;
    return sides.b.along_k ? !when->across : !when->along;
}

cl_int mcl_gemm_table_choose(gemm_job *job, mcl_gemm_kernel kernel) {
    const gemm_family *family = mcl_gemm_family_of(job->target);
    const gemm_product *p = job->product;
    const bool named = kernel != MCL_GEMM_AUTO;
    double best_time = -1; /* until a usable row is found */
    for (const gemm_row *row = family->rows; row < family->rows + family->row_count; row++) {
        gemm_job trial = {job->target, p, row->config};
        if ((named && row->config.kernel != kernel) || (best_time >= 0 && !row->when.rated) ||
            !suits(&trial, &row->when))
            continue;
        if (row->when.compact)
            trial.config.rows = (unsigned)mcl_size_max(mcl_size_min(p->a.lines, p->b.lines), 1);
        mcl_gemm_complete(&trial);
        if (named ? mcl_gemm_obstacle(&trial) != NULL : !mcl_gemm_is_usable(&trial))
            continue;
        const double time = row->when.rated ? mcl_gemm_kernel_of(&trial.config)->time(&trial) : 0;
        if (best_time < 0 || time < best_time) {
            *job = trial;
            best_time = time;
        }
        if (!row->when.rated)
            break;
    }
    if (best_time >= 0)
        return CL_SUCCESS;
    job->config = spares[0];
    for (size_t i = 0; i < MCL_COUNT(spares); i++)
        if (spares[i].kernel == kernel)
            job->config = spares[i];
    mcl_gemm_complete(job);
    return mcl_gemm_job_check(job);
}

size_t mcl_gemm_table_seeds(gemm_job job, gemm_config *seeds, size_t room) {
    const gemm_family *family = mcl_gemm_family_of(job.target);
    size_t count = 0;
    for (const gemm_row *row = family->rows; row < family->rows + family->row_count; row++) {
        job.config = row->config;
        if (count < room && (!row->when.few || suits(&job, &row->when)))
            seeds[count++] = row->config;
    }
    for (size_t i = 0; i < GENERAL_SPARES && count < room; i++)
        seeds[count++] = spares[i];
    return count;
}

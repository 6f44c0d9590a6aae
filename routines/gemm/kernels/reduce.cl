/* Adds up the parts of a product whose k was split. The order is fixed, unlike that of atomic
 * additions, so the result is the same from run to run.
 * The parts of each product are m x n matrices, one after another, with rows padded to whole runs.
 *
 * Build option: SHARERS, the work-items that share the parts of one run. */
#define ITEMS (SHARERS > 1 ? 128 : 64) /* Mesa gives Midgard more registers in a small group */
#define RUNS_IN_GROUP (ITEMS / SHARERS)

__attribute__((reqd_work_group_size(ITEMS, 1, 1))) kernel void
NAMED(reduce)(OUTPUT_ARGS, global const totals *restrict parts, uint part_count) {
    /* The id is narrowed first: Mesa's compiler for Midgard cannot divide 64-bit numbers. */
    const uint id = get_global_id(0), batch = get_global_id(1), runs = DIV_UP(n, RUN);
    const uint place = id / ITEMS * RUNS_IN_GROUP + id % RUNS_IN_GROUP;
    const uint sharer = id % ITEMS / RUNS_IN_GROUP, row = place / runs;
    parts += batch * part_count * m * runs + place;
    totals sum = 0;
#pragma unroll 8
    for (uint part = sharer; part < (row < m ? part_count : 0); part += SHARERS)
        sum += parts[part * m * runs];
#if SHARERS > 1
    local totals shared[ITEMS];
    shared[id % ITEMS] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (sharer > 0)
        return;
    for (uint other = 1; other < SHARERS; other++)
        sum += shared[other * RUNS_IN_GROUP + id % ITEMS];
#endif
    store(OUTPUT, batch, row, RUN * (place % runs), sum);
}

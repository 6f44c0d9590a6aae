/* Sums an array in passes, each of which leaves 1/FAN_IN as many values. The host launches only the
 * first: the device decides how many more there are, and how large. */
#define FAN_IN 16

enum {
    SUM,
    PASSES,
    REFUSAL /* what enqueue_kernel returned, if not CLK_SUCCESS */
};

/* Neighbouring work-items read neighbouring values, so a Mali warp's loads share cache lines.
 * A work-item overwrites only a value that no other one reads, so no second buffer is needed. */
void fold(global uint *values, uint count) {
    const uint first = get_global_id(0), stride = get_global_size(0);
    uint sum = 0;
    for (uint i = first; i < count; i += stride)
        sum += values[i];
    values[first] = sum;
}

/* One work-item, which enqueues a pass and then itself to follow that pass. */
kernel void reduce(global uint *values, uint count, global uint *outcome) {
    if (count == 1) {
        outcome[SUM] = values[0];
        return;
    }
    outcome[PASSES]++;

    /* A block captures values, and global pointers. It cannot see private or local memory. */
    const uint left = (count - 1) / FAN_IN + 1;
    void (^pass)(void) = ^{
      fold(values, count);
    };
    void (^rest)(void) = ^{
      reduce(values, left, outcome);
    };

    /* An on-device queue is out of order: only the event keeps `rest` behind `pass`. */
    const queue_t queue = get_default_queue();
    clk_event_t folded;
    int status =
        enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_NO_WAIT, ndrange_1D(left), 0, NULL, &folded, pass);
    if (status == CLK_SUCCESS) {
        status = enqueue_kernel(queue, CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(1), 1, &folded,
                                NULL, rest);
        release_event(folded);
    }
    if (status != CLK_SUCCESS)
        outcome[REFUSAL] = status;
}

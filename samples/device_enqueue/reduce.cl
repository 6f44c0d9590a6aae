/* Sums an array in passes, each of which leaves 1/FAN_IN as many values. The host launches one
 * work-item: the device decides how many passes there are, and how large. */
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

/* Run by one work-item. It enqueues a pass, whose first work-item comes back here for the next. */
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
      if (get_global_id(0) == 0)
          reduce(values, left, outcome);
    };

    /* WAIT_KERNEL holds the new pass back until every work-item of this one has ended. */
    const int status =
        enqueue_kernel(get_default_queue(), CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(left), pass);
    if (status != CLK_SUCCESS)
        outcome[REFUSAL] = status;
}

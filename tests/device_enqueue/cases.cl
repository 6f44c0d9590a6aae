/* Only enqueued blocks write the results, so an enqueue that fails or is lost leaves the poison. */
#define QUEUE get_default_queue()
#define NO_WAIT CLK_ENQUEUE_FLAGS_NO_WAIT
#define ID get_global_id(0)

/* Each work-item's block keeps the value that `value` had when the block was made. */
kernel void block_captures(global int *out, global const int *in) {
    const size_t i = ID;
    int value = in[i] + 1;
    void (^store)(void) = ^{
      out[i] = value;
    };
    value = 0;
    enqueue_kernel(QUEUE, NO_WAIT, ndrange_1D(1), store);
}

kernel void block_calls_a_block(global int *out, global const int *in, int count) {
    enqueue_kernel(QUEUE, NO_WAIT, ndrange_1D(count), ^{
      int (^add)(int, int) = ^(int a, int b) {
        return a + b;
      };
      out[ID] = add(in[ID], 1);
    });
}

/* The value reaches its work-item through a neighbour, and two local arrays. */
kernel void block_with_local_memory(global int *out, global const int *in, int count) {
    enqueue_kernel(
        QUEUE, NO_WAIT, ndrange_1D(count, 4),
        ^(local void *first, local void *second) {
          local int *values = first, *ones = second;
          const size_t i = get_local_id(0);
          values[3 - i] = in[get_group_id(0) * 4 + 3 - i];
          ones[3 - i] = 1;
          barrier(CLK_LOCAL_MEM_FENCE);
          out[ID] = values[i] + ones[i];
        },
        16U, 16U);
}

kernel void block_sized_by_a_query(global int *out, global const int *in, int count) {
    void (^work)(void) = ^{
      if (ID < count)
          out[ID] = in[ID] + 1;
    };
    const uint group = min(get_kernel_work_group_size(work), 32U);
    enqueue_kernel(QUEUE, NO_WAIT, ndrange_1D((count + group - 1) / group * group, group), work);
}

/* Halves the span in two children, down to single values: a tree of kernels. */
void split(global int *out, global const int *in, int first, int count) {
    if (count == 1) {
        out[first] = in[first] + 1;
        return;
    }
    enqueue_kernel(QUEUE, NO_WAIT, ndrange_1D(2), ^{
      const int left = count / 2;
      split(out, in, ID ? first + left : first, ID ? count - left : left);
    });
}

kernel void nested_tree(global int *out, global const int *in, int count) {
    split(out, in, 0, count);
}

/* Each generation adds 1 to what its parent stored. */
void descend(global int *out, int depth, int count) {
    if (depth < count)
        enqueue_kernel(QUEUE, CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(1), ^{
          out[depth] = depth ? out[depth - 1] + 1 : 0;
          descend(out, depth + 1, count);
        });
}

kernel void nested_chain(global int *out, int count) {
    descend(out, 0, count);
}

/* A little work, so that a child that starts too early finds the parent's store missing. */
int slowly(global const volatile int *value) {
    int seen = 0;
    for (int i = 0; i < 20000; i++)
        seen = *value;
    return seen;
}

kernel void flag_no_wait(global int *out, global const int *in) {
    const size_t first = ID, size = get_local_size(0);
    if (get_local_id(0) == 0)
        enqueue_kernel(QUEUE, NO_WAIT, ndrange_1D(size), ^{
          out[first + ID] = in[first + ID] + 1;
        });
}

/* The child is enqueued first, and must still see the stores of every group. */
kernel void flag_wait_kernel(global int *out, global const int *in, global int *scratch) {
    if (ID == 0)
        enqueue_kernel(QUEUE, CLK_ENQUEUE_FLAGS_WAIT_KERNEL, ndrange_1D(get_global_size(0)), ^{
          out[ID] = scratch[ID] + 1;
        });
    scratch[ID] = slowly(&in[ID]);
}

kernel void flag_wait_work_group(global int *out, global const int *in, global int *scratch) {
    const size_t first = ID, size = get_local_size(0);
    if (get_local_id(0) == 0)
        enqueue_kernel(QUEUE, CLK_ENQUEUE_FLAGS_WAIT_WORK_GROUP, ndrange_1D(size), ^{
          out[first + ID] = scratch[first + ID] + 1;
        });
    scratch[ID] = slowly(&in[ID]);
}

/* Each work-item of a 6 x 4 x 2 box, cut to `dimensions`, stores its ids as decimal digits. */
kernel void range_with_offset(global int *out, int dimensions) {
    const size_t offset[] = {3, 2, 1}, size[] = {6, 4, 2}, group[] = {3, 2, 1};
    void (^store)(void) = ^{
      out[get_global_linear_id()] = get_work_dim() * 100000 + get_local_id(1) * 10000 +
                                    get_local_id(0) * 1000 + get_global_id(2) * 100 +
                                    get_global_id(1) * 10 + ID;
    };
    if (dimensions == 1)
        enqueue_kernel(QUEUE, NO_WAIT, ndrange_1D(offset[0], size[0], group[0]), store);
    else if (dimensions == 2)
        enqueue_kernel(QUEUE, NO_WAIT, ndrange_2D(offset, size, group), store);
    else
        enqueue_kernel(QUEUE, NO_WAIT, ndrange_3D(offset, size, group), store);
}

/* The kernels below append digits to out[0], which so records the order of the blocks. */
void append(queue_t queue, global int *out, int digit, uint wait_count,
            const clk_event_t *wait_list, clk_event_t *event) {
    enqueue_kernel(queue, NO_WAIT, ndrange_1D(1), wait_count, wait_list, event, ^{
      out[0] = slowly(out) * 10 + digit;
    });
}

kernel void event_chain(global int *out) {
    clk_event_t last, next;
    append(QUEUE, out, 1, 0, NULL, &last);
    for (int digit = 2; digit <= 5; digit++) {
        append(QUEUE, out, digit, 1, &last, &next);
        release_event(last);
        last = next;
    }
    release_event(last);
}

/* The block that is enqueued first runs last: the other one completes its user event. */
kernel void event_from_the_user(global int *out) {
    const clk_event_t gate = create_user_event();
    if (!is_valid_event(gate))
        return;
    append(QUEUE, out, 2, 1, &gate, NULL);
    clk_event_t first;
    append(QUEUE, out, 1, 0, NULL, &first);
    enqueue_kernel(QUEUE, NO_WAIT, ndrange_1D(1), 1, &first, NULL, ^{
      set_user_event_status(gate, CL_COMPLETE);
      release_event(gate);
    });
    release_event(first);
}

kernel void event_marker(global int *out) {
    clk_event_t events[2], marker;
    append(QUEUE, out, 1, 0, NULL, &events[0]);
    append(QUEUE, out + 1, 7, 0, NULL, &events[1]);
    enqueue_marker(QUEUE, 2, events, &marker);
    enqueue_kernel(QUEUE, NO_WAIT, ndrange_1D(1), 1, &marker, NULL, ^{
      out[2] = out[0] * 10 + out[1];
    });
    release_event(events[0]);
    release_event(events[1]);
    release_event(marker);
}

kernel void queues_share_events(global int *out, queue_t second, queue_t third) {
    clk_event_t events[2];
    append(second, out, 1, 0, NULL, &events[0]);
    append(QUEUE, out, 2, 1, &events[0], &events[1]);
    append(third, out, 3, 1, &events[1], NULL);
    release_event(events[0]);
    release_event(events[1]);
}

kernel void queues_share_work(global int *out, global const int *in, queue_t second,
                              queue_t third) {
    const size_t i = ID;
    enqueue_kernel(i % 2 ? second : third, NO_WAIT, ndrange_1D(1), ^{
      out[i] = in[i] + 1;
    });
}

/* Device-side enqueue, as a table for malicl::testing. */
#include "cases.cl.h"

#include <malicl/testing.h>

enum {
    COUNT = 36
};

static cl_int is_input_plus_one(mcl_test_state *state) {
    const cl_int *in = state->inputs[0];
    for (size_t i = 0; i < state->count; i++)
        MCL_TRY(mcl_test_expect_int(state, i, in[i] + 1));
    return CL_SUCCESS;
}

static cl_int is_index(mcl_test_state *state) {
    for (size_t i = 0; i < state->count; i++)
        MCL_TRY(mcl_test_expect_int(state, i, (int64_t)i));
    return CL_SUCCESS;
}

static cl_int holds_the_ids(mcl_test_state *state) {
    const int64_t dimensions = state->count == 6 ? 1 : state->count == 24 ? 2 : 3;
    for (int64_t i = 0; i < (int64_t)state->count; i++) {
        const int64_t x = i % 6, y = i / 6 % 4, z = i / 24;
        const int64_t offset = dimensions == 1 ? 3 : dimensions == 2 ? 23 : 123;
        MCL_TRY(mcl_test_expect_int(state, (size_t)i,
                                    dimensions * 100000 + y % 2 * 10000 + x % 3 * 1000 + z * 100 +
                                        y * 10 + x + offset));
    }
    return CL_SUCCESS;
}

static cl_int add_two_queues(mcl_test_state *state) {
    mcl_device_enqueue_info info;
    MCL_TRY(mcl_device_enqueue_query(&state->rt->device, &info));
    if (info.max_queues < 3)
        return MCL_FAIL(MCL_ERROR_UNSUPPORTED, "the device allows %u on-device queues, not 3",
                        info.max_queues);
    for (int i = 0; i < 2; i++) {
        cl_command_queue queue;
        MCL_TRY(mcl_device_queue_create(state->rt, &(mcl_device_queue_desc){.secondary = true},
                                        &queue));
        MCL_TRY(mcl_test_add_arg(state, mcl_arg_queue(queue)));
    }
    return CL_SUCCESS;
}

int main(int argc, char **argv) {
    const mcl_test_input in = {.count = COUNT, .low = -1e6, .high = 1e6};
    const mcl_test_input scratch = {.count = COUNT, .low = 2e6, .high = 3e6};
    const mcl_arg count = mcl_arg_int(COUNT);
#define ONE_PARENT .count = COUNT, .args = &count, .arg_count = 1
#define MANY_PARENTS .global = {COUNT}, .local = {4}
#define PLUS_ONE .inputs[0] = in, .check = is_input_plus_one
#define DIGITS(...)                                                                                \
    .zeroed = true, .expected = (const cl_int[]) {                                                 \
        __VA_ARGS__                                                                                \
    }
#define RANGE(n, items)                                                                            \
    .kernel = "range_with_offset", .count = (items), .args = MCL_ARGS(mcl_arg_int(n)),             \
    .check = holds_the_ids
    mcl_test_case cases[] = {
        {.kernel = "block_captures", MANY_PARENTS, PLUS_ONE},
        {.kernel = "block_calls_a_block", ONE_PARENT, PLUS_ONE},
        {.kernel = "block_with_local_memory", ONE_PARENT, PLUS_ONE},
        {.kernel = "block_sized_by_a_query", ONE_PARENT, PLUS_ONE},
        {.kernel = "nested_tree", ONE_PARENT, PLUS_ONE},
        {.kernel = "nested_chain", ONE_PARENT, .check = is_index},
        {.kernel = "flag_no_wait", MANY_PARENTS, PLUS_ONE},
        {.kernel = "flag_wait_kernel", MANY_PARENTS, PLUS_ONE, .inputs[1] = scratch},
        {.kernel = "flag_wait_work_group", MANY_PARENTS, PLUS_ONE, .inputs[1] = scratch},
        {.name = "range_1d_with_offset", RANGE(1, 6)},
        {.name = "range_2d_with_offset", RANGE(2, 24)},
        {.name = "range_3d_with_offset", RANGE(3, 48)},
        {.kernel = "event_chain", DIGITS(12345)},
        {.kernel = "event_from_the_user", DIGITS(12)},
        {.kernel = "event_marker", .count = 3, DIGITS(1, 7, 17)},
        {.kernel = "queues_share_events", .prepare = add_two_queues, DIGITS(123)},
        {.kernel = "queues_share_work", .prepare = add_two_queues, MANY_PARENTS, PLUS_ONE},
    };
    for (size_t i = 0; i < MCL_COUNT(cases); i++) {
        cases[i].source = cases_cl;
        cases[i].needs.device_enqueue = true;
    }
    return mcl_test_main(argc, argv, cases, MCL_COUNT(cases));
}

/* Every step of a network that is not a convolution. They are one program, whose operators, types
 * and layouts are all arguments, so that a network of any shape compiles it once.
 *
 * An operand is a buffer and an int8: the strides of six axes, its offset, and its format. The host
 * orders and joins the axes so that axis 0 is the result's nearest in memory. A work-item makes
 * runs of RUN elements along that axis: one on a GPU, and a block of them on a CPU.
 *
 * Build options: ITEMS, the most work-items in a group; FIXED_GROUP, 1 if a kernel requires that.
 */
#if FIXED_GROUP
#define KERNEL __attribute__((reqd_work_group_size(ITEMS, 1, 1))) kernel void
#else
#define KERNEL kernel void
#endif

/* The values of net_op. */
#define OP_ADD 1
#define OP_SUB 2
#define OP_MUL 3
#define OP_DIV 4
#define OP_MUL_ADD 5
#define OP_MIN 6
#define OP_MAX 7
#define OP_PRELU 8
#define OP_POW 9
#define OP_SOFTMAX 10
#define OP_SQRT 11
#define OP_EXP 12
#define OP_LOG 13
#define OP_ERF 14
#define OP_FLOOR 15
#define OP_ROUND 16
#define OP_SOFTPLUS 17

/* A format is an mcl_type, with this bit if a run's elements are neighbours and aligned. */
#define DENSE 8
#define TYPE_OF(x) ((x).s7 % DENSE)
#define OPERAND(name) global void *name##_data, int8 name
#define EACH_LANE OF_RUN(EACH)
typedef OF_RUN(int) ints;
typedef OF_RUN(ushort) halves;
#if ITEMS == 1 /* a CPU loads vectors from anywhere */
typedef floats __attribute__((aligned(4))) placed_floats;
typedef halves __attribute__((aligned(2))) placed_halves;
#define LANES ((ints)(0, 1, 2, 3, 4, 5, 6, 7))
#else
typedef floats placed_floats;
typedef halves placed_halves;
#define LANES ((ints)(0, 1, 2, 3))
#endif
FROM_HALVES(widen1, )
FROM_HALVES(widen, RUN)
TO_HALVES(narrow, RUN)

INLINE int offset_of(int8 x, int8 at) {
    return x.s6 + x.s2 * at.s2 + x.s3 * at.s3 + x.s4 * at.s4 + x.s5 * at.s5 + x.s1 * at.s1 +
           x.s0 * at.s0;
}

INLINE float load1(global const void *data, int8 x, int offset) {
    return TYPE_OF(x) == TYPE_F32   ? ((global const float *)data)[offset]
           : TYPE_OF(x) == TYPE_F16 ? widen1(((global const ushort *)data)[offset])
                                    : ((global const uchar *)data)[offset];
}

/* Where only `room` elements are left, the last is repeated. */
INLINE floats load(global const void *data, int8 x, int offset, int room) {
    if (x.s7 == DENSE + TYPE_F32 && room >= RUN)
        return *(global const placed_floats *)((global const float *)data + offset);
    if (x.s7 == DENSE + TYPE_F16 && room >= RUN)
        return widen(*(global const placed_halves *)((global const ushort *)data + offset));
    if (x.s0 == 0)
        return load1(data, x, offset);
    const ints at = offset + min(LANES, (ints)(room - 1)) * x.s0;
#define FLOAT_AT(lane) ((global const float *)data)[at.lane]
#define HALF_AT(lane) ((global const ushort *)data)[at.lane]
#define BYTE_AT(lane) (float)((global const uchar *)data)[at.lane]
    return TYPE_OF(x) == TYPE_F32   ? (floats)(EACH_LANE(FLOAT_AT))
           : TYPE_OF(x) == TYPE_F16 ? widen((halves)(EACH_LANE(HALF_AT)))
                                    : (floats)(EACH_LANE(BYTE_AT));
}

/* What every kernel starts with. `sizes` counts the work-items along each axis, then all of them,
 * and then the elements along axis 0. A CPU's `block` is its runs and rows, and then their limits.
 * A number that a half cannot hold lowers `*overflow` to `mark`. */
#define STEP_ARGS OPERAND(out), OPERAND(a), global uint *overflow, int8 sizes, int4 block, uint mark
#define STEP out_data, out, a_data, a, overflow, sizes, block, mark
#define STORE(offset, values) store(out_data, out, offset, room, values, overflow, mark)

INLINE void store(global void *data, int8 x, int offset, int room, floats values,
                  global uint *overflow, uint mark) {
    const ints at = offset + min(LANES, (ints)(room - 1)) * x.s0;
    const bool dense = x.s7 >= DENSE && room >= RUN;
    if (TYPE_OF(x) == TYPE_F32) {
#define PUT_FLOAT(lane) (LANES.lane < room ? FLOAT_TO(lane) = values.lane : 0)
#define FLOAT_TO(lane) ((global float *)data)[at.lane]
        if (dense)
            *(global placed_floats *)((global float *)data + offset) = values;
        else
            EACH_LANE(PUT_FLOAT);
        return;
    }
    const halves bits = narrow(values);
#define PUT_HALF(lane) (LANES.lane < room ? ((global ushort *)data)[at.lane] = bits.lane : 0)
    if (dense)
        *(global placed_halves *)((global ushort *)data + offset) = bits;
    else
        EACH_LANE(PUT_HALF);
    if (any(fabs(values) >= 65520.0f & fabs(values) < INFINITY) && overflow)
        atomic_min(overflow, mark);
}

/* Mesa's compiler for Midgard crashes on a vector of eight that differs between two branches. */
INLINE int8 place_of(uint index, int8 sizes) {
#define TAKE_AXIS(axis)                                                                            \
    int axis = 0;                                                                                  \
    if (index)                                                                                     \
    axis = index % (uint)sizes.axis, index /= (uint)sizes.axis
    TAKE_AXIS(s0);
    TAKE_AXIS(s1);
    TAKE_AXIS(s2);
    TAKE_AXIS(s3);
    TAKE_AXIS(s4);
    return (int8)(s0 * RUN, s1, s2, s3, s4, index, 0, 0);
}

/* Runs what follows for each run of work-item `index`, with its place as `at`. */
#if ITEMS == 1
#define EACH_RUN(index)                                                                            \
    int8 at = place_of(index, sizes);                                                              \
    const int2 first = at.s01 * block.xy;                                                          \
    const int2 end = min(first + block.xy * (int2)(RUN, 1), block.zw);                             \
    for (at.s1 = first.y; at.s1 < end.y; at.s1++)                                                  \
        for (at.s0 = first.x; at.s0 < end.x; at.s0 += RUN)
#else
#define EACH_RUN(index)                                                                            \
    const int8 at = place_of(index, sizes);                                                        \
    if ((index) < (uint)sizes.s6)
#endif

/* The built-in exp, log and pow need operations that Mesa lacks on Midgard. */
INLINE floats exp_of(floats x) {
    const floats small = exp_of_negative(-0.5f * fabs(x)); /* halved, to reach the largest float */
    const floats root = x > 0 ? 1 / small : small;
    return root * root;
}

/* Within 2e-7, by the series of atanh on the mantissa. */
INLINE floats log_of(floats x) {
    const ints twos = (OF_RUN(as_int)(x) - 0x3F3504F3) >> 23;
    const floats mantissa = OF_RUN(as_float)(OF_RUN(as_int)(x) - (twos << 23));
    const floats t = (mantissa - 1) / (mantissa + 1), square = t * t;
    const floats series =
        2 + square * (2.0f / 3 + square * (0.4f + square * (2.0f / 7 + square * (2.0f / 9))));
    const floats y = OF_RUN(convert_float)(twos) * M_LN2_F + t * series;
    return x > 0 & x < INFINITY ? y : x == 0 ? -INFINITY : x < 0 ? NAN : x;
}

/* The operators that reductions share with maps. Like the host, they keep a NaN in `x`. */
INLINE floats combine(uint op, floats x, floats y) {
    return op == OP_ADD   ? x + y
           : op == OP_MAX ? (y > x ? y : x)
           : op == OP_MUL ? x * y
                          : (y < x ? y : x);
}

INLINE floats apply(uint op, floats x, floats y) {
    if (op == OP_SUB)
        return x - y;
    if (op == OP_DIV)
        return x / y;
    if (op == OP_PRELU)
        return x < 0 ? x * y : x;
    return combine(op == OP_MUL_ADD ? OP_MUL : op, x, y);
}

INLINE floats function_of(uint op, floats x, floats y) {
    if (op == OP_SQRT)
        return sqrt(x);
    if (op == OP_FLOOR)
        return floor(x);
    if (op == OP_ROUND)
        return rint(x);
    if (op == OP_ERF)
        return 2 * normal_below(M_SQRT2_F * x) - 1;

    /* The rest share one logarithm and one exponential, which keeps the program small. */
    floats z = x;
    ROLLED
    for (uint turn = 0; turn < 2; turn++) {
        if (turn == (op == OP_POW) && op != OP_LOG)
            z = exp_of(op == OP_POW ? y * z : op == OP_EXP ? z : -fabs(z));
        else if (turn != (op == OP_POW) && op != OP_EXP)
            z = log_of(op == OP_POW ? fabs(z) : op == OP_LOG ? z : 1 + z);
    }
    if (op != OP_POW)
        return op == OP_SOFTPLUS ? z + (x > 0 ? x : 0) : z;
    const floats sign = y != rint(y) ? NAN : y != 2 * rint(y * 0.5f) ? -1.0f : 1.0f;
    return y == 0 ? 1 : x < 0 ? sign * z : z;
}

/* out = curve(op(a, b, c)). With an `op` of 0 it copies, from any layout and type to any other. */
KERNEL net_map(STEP_ARGS, OPERAND(b), OPERAND(c), uint op, uint curve, float4 numbers) {
    EACH_RUN((uint)get_global_id(0)) {
        const int room = sizes.s7 - at.s0;
        floats x[1] = {load(a_data, a, offset_of(a, at), room)};
        if (op)
            x[FIRST] = apply(op, x[FIRST], load(b_data, b, offset_of(b, at), room));
        if (op == OP_MUL_ADD)
            x[FIRST] += load(c_data, c, offset_of(c, at), room);
        activate(ELEMENTS(x), 1, curve, numbers);
        STORE(offset_of(out, at), x[FIRST]);
    }
}

/* The operators from OP_POW on take no curve. With the rest, they would spill on a Midgard. */
KERNEL net_function(STEP_ARGS, OPERAND(b), uint op) {
    EACH_RUN((uint)get_global_id(0)) {
        const int room = sizes.s7 - at.s0;
        const floats y = op == OP_POW ? load(b_data, b, offset_of(b, at), room) : 0;
        STORE(offset_of(out, at), function_of(op, load(a_data, a, offset_of(a, at), room), y));
    }
}

/* Pools, scales, pads and gathers. A tap is an offset in `a` and the bits of its weight. Axes 1 and
 * 2 each have a table: where it starts, the taps of one result, and the taps to the next result. */
KERNEL net_window(STEP_ARGS, global const int2 *restrict taps, int4 x_table, int4 y_table, uint op,
                  float otherwise) {
    EACH_RUN((uint)get_global_id(0)) {
        const int room = sizes.s7 - at.s0, corner = offset_of(a, at);
        const int first_x = x_table.x + at.s1 * x_table.z, first_y = y_table.x + at.s2 * y_table.z;
        floats result = op == OP_MAX ? -INFINITY : 0;
        bool met = false;
        for (int y = first_y; y < first_y + y_table.y; y++) {
            for (int x = first_x; x < first_x + x_table.y; x++) {
                const float weight = as_float(taps[y].y) * as_float(taps[x].y);
                if (weight == 0)
                    continue;
                const floats in = load(a_data, a, corner + taps[y].x + taps[x].x, room);
                result = op == OP_MAX ? (in > result ? in : result) : result + weight * in;
                met = true;
            }
        }
        STORE(offset_of(out, at), met ? result : otherwise);
    }
}

/* Combines what the `sharers` work-items of one result have found, which are `apart` apart. */
INLINE floats meet(local floats *shared, uint op, floats own, uint sharers, uint apart) {
#if ITEMS > 1
    const uint item = get_local_id(0);
    barrier(CLK_LOCAL_MEM_FENCE);
    shared[item] = own;
    for (uint half_way = sharers / 2 * apart; half_way >= apart; half_way /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (item < half_way)
            shared[item] = combine(op, shared[item], shared[item + half_way]);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    own = shared[item & (apart - 1)];
#endif
    return own;
}

/* Gives every lane what all the lanes combine to. */
INLINE floats combine_lanes(uint op, floats x) {
#if RUN == 8
    x = combine(op, x, x.s45670123);
    x = combine(op, x, x.s23016745);
    return combine(op, x, x.s10325476);
#else
    x = combine(op, x, x.zwxy);
    return combine(op, x, x.yxwz);
#endif
}

/* `line` is the count of the runs to reduce, their stride in `a`, and their stride in `out`. Each
 * lane has a result of its own, unless the runs lie `along` a line whose elements are neighbours.
 * There are often too few results to fill a GPU, so up to `line.w` work-items share each one. */
INLINE void reduce(STEP_ARGS, int4 line, uint along, uint op, float scale, local floats *shared,
                   bool softmax) {
    const uint items = get_local_size(0), sharers = min((uint)line.w, items),
               apart = items / sharers;
    const uint item = get_local_id(0), sharer = item / apart;
    const uint index = (uint)get_global_id(0) / items * apart + item % apart;
    const int count = index < (uint)sizes.s6 ? line.x : 0;
#if ITEMS == 1
    EACH_RUN(index)
#else /* every work-item has to reach the barriers */
    const int8 at = place_of(index, sizes);
#endif
    {
        const int first = offset_of(a, at), to = offset_of(out, at);
        floats result = 0, largest = 0;

        /* Softmax finds the largest, and then the sum of the exponentials. */
        ROLLED
        for (uint pass = 0; pass < (softmax ? 2 : 1); pass++) {
            const uint how = !softmax ? op : pass == 0 ? OP_MAX : OP_ADD;
            const float nothing = how == OP_MAX   ? -INFINITY
                                  : how == OP_MIN ? INFINITY
                                                  : how == OP_MUL;
            floats own = nothing;
            for (int i = sharer; i < count; i += sharers) {
                const int room = sizes.s7 - (along ? i * RUN : at.s0);
                floats x = load(a_data, a, first + i * line.y, room);
                x = softmax && pass > 0 ? exp_of_negative(x - largest) : x;
                own = combine(how, own, LANES < room ? x : nothing);
            }
            result = meet(shared, how, along ? combine_lanes(how, own) : own, sharers, apart);
            largest = pass == 0 ? result : largest;
        }
        for (int i = sharer; softmax && i < count; i += sharers) {
            const int room = sizes.s7 - (along ? i * RUN : at.s0);
            const floats x = load(a_data, a, first + i * line.y, room);
            STORE(to + i * line.z, exp_of_negative(x - largest) / result);
        }
        const int room = along ? 1 : sizes.s7 - at.s0;
        if (!softmax && sharer == 0 && count)
            STORE(to, result * scale);
    }
}

/* As one kernel, these two would not fit in a Midgard's registers. */
KERNEL net_reduce(STEP_ARGS, int4 line, uint along, uint op, float scale) {
    local floats shared[ITEMS];
    reduce(STEP, line, along, op, scale, shared, false);
}

KERNEL net_softmax(STEP_ARGS, int4 line, uint along, uint op, float scale) {
    local floats shared[ITEMS];
    reduce(STEP, line, along, op, scale, shared, true);
}

/* Axis 0 runs along the columns, and axis 1 counts four rows at a time. `line` is the length of a
 * sum, its strides in `a` and `b`, and the number of rows. */
KERNEL net_matmul(STEP_ARGS, OPERAND(b), int4 line) {
    EACH_RUN((uint)get_global_id(0)) {
        int8 corner = at;
        corner.s1 *= 4;
        const int room = sizes.s7 - at.s0, rows = min(line.w - corner.s1, 4);
        int4 from_a = offset_of(a, corner) + min((int4)(0, 1, 2, 3), (int4)(rows - 1)) * a.s1;
        int from_b = offset_of(b, corner);
        floats first = 0, second = 0, third = 0, fourth = 0;
        for (int k = 0; k < line.x; k++, from_a += line.y, from_b += line.z) {
            const floats y = load(b_data, b, from_b, room);
            first += load1(a_data, a, from_a.x) * y;
            second += load1(a_data, a, from_a.y) * y;
            third += load1(a_data, a, from_a.z) * y;
            fourth += load1(a_data, a, from_a.w) * y;
        }
        ROLLED
        for (int row = 0; row < rows; row++, first = second, second = third, third = fourth)
            STORE(offset_of(out, corner) + row * out.s1, first);
    }
}

/* `marks` holds the first layer that has overflowed in this run, and in the runs before it. */
KERNEL net_begin(global uint *marks) {
    if (get_global_id(0) == 0) {
        marks[1] = min(marks[0], marks[1]);
        marks[0] = UINT_MAX;
    }
}

/* After an overflow, no number of an output may pass for an answer. These bits are NaN as halves,
 * and in pairs as floats. */
KERNEL net_spoil(global const uint *marks, global ushort *output, uint count, uint items) {
    for (uint i = get_global_id(0); *marks != UINT_MAX && get_global_id(0) < items && i < count;
         i += items)
        output[i] = 0x7FFF;
}

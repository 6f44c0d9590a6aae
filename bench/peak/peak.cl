/* Build options: VECTOR, the type of a chain's value; CHAINS; TURNS; and the form of a step:
 * HALVES, KHRONOS_DOT, ARM_DOT, or by default a float32 multiply-add. */
#if defined HALVES
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
typedef half scalar;
#define STEP(x, a, b) ((x) * (a) + (b))
#elif defined KHRONOS_DOT
typedef int scalar;
#define STEP(x, a, b) (dot_4x8packed_ss_int(x, a) + (b))
#elif defined ARM_DOT
#pragma OPENCL EXTENSION cl_arm_integer_dot_product_accumulate_int8 : enable
typedef int scalar;
#define STEP(x, a, b) arm_dot_acc(as_char4(x), as_char4(a), b)
#else
typedef float scalar;
#define STEP(x, a, b) ((x) * (a) + (b))
#endif

/* Independent chains of multiply-adds, enough to hide their latency. The host chooses `factor` and
 * `term` so that every chain settles on one value, which the compiler cannot know. */
kernel void arithmetic(global VECTOR *out, float factor, float term) {
    const scalar a = (scalar)factor, b = (scalar)term;
    VECTOR x[CHAINS];
#pragma unroll
    for (int i = 0; i < CHAINS; i++)
        x[i] = out[get_global_id(0)] + (scalar)(1000 + i);
    /* Mesa unrolls these two short loops. It would not unroll one long one, whatever the pragma. */
    for (int turn = 0; turn < TURNS; turn += 16) {
#pragma unroll
        for (int step = 0; step < 16; step++) {
#pragma unroll
            for (int i = 0; i < CHAINS; i++)
                x[i] = STEP(x[i], a, b);
        }
    }
#pragma unroll
    for (int i = 1; i < CHAINS; i++)
        x[0] += x[i];
    out[get_global_id(0)] = x[0];
}

kernel void copy(global const float4 *from, global float4 *to) {
    to[get_global_id(0)] = from[get_global_id(0)];
}

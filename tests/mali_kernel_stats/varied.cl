/* Kernels that between them use most kinds of instruction. */

kernel void transcendental(global float *x, int count) {
    float v = x[get_global_id(0)];
    for (int i = 0; i < count; i++)
        v = native_sin(v) + native_log2(v) * native_rsqrt(v) + native_exp2(v) / fmax(v, 1.0f) +
            floor(v) + native_cos(v) + (v > 3.0f ? v : sqrt(v));
    x[get_global_id(0)] = v;
}

kernel void integers(global uchar16 *bytes, global uint *total, uint divisor) {
    local uint shared;
    short16 wide = convert_short16(bytes[get_global_id(0)]);
    bytes[get_global_id(0)] = convert_uchar16_sat(abs(wide * wide.sfedcba9876543210) >> (ushort)3);
    shared = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_add(&shared, popcount(total[1]) / divisor ^ bitselect(total[2], total[3], divisor));
    barrier(CLK_LOCAL_MEM_FENCE);
    atomic_max(total, shared);
}

kernel void images(read_only image2d_t from, write_only image2d_t to) {
    const sampler_t linear = CLK_NORMALIZED_COORDS_TRUE | CLK_ADDRESS_REPEAT | CLK_FILTER_LINEAR;
    int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(to, at, read_imagef(from, linear, convert_float2(at) * 0.01f));
}

kernel void private_array(global int *x) {
    int counts[64] = {0};
    for (int i = 0; i < x[0]; i++)
        counts[x[i] & 63]++;
    x[1] = counts[x[2] & 63];
}

kernel void empty(void) {}

/* Mesa uploads the table while it builds the program. */
constant int primes[] = {2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53, 59, 61, 67};

kernel void table(global int *x) {
    x[1] = primes[x[0]];
}

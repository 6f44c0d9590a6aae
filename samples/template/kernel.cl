/* Your kernel goes here. The launch is rounded up to whole work-groups, hence the test. */
kernel void compute(global const float *in, global float *out, ulong count) {
    const size_t i = get_global_id(0);
    if (i < count)
        out[i] = 2.0f * in[i] + 1.0f;
}

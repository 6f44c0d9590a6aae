/* The kernels of the capture tests. They share one program, so that it is compiled once. */
typedef struct {
    int shift;
    float bias;
} settings;

#ifndef REAL
#define REAL float
#endif
typedef REAL real;

kernel void step_up(global uint *data, uint amount) {
    data[get_global_id(0)] = data[get_global_id(0)] * 3 + amount;
}

kernel void scale(global const real *in, global real *out, float factor) {
    out[get_global_id(0)] = in[get_global_id(0)] * factor;
}

/* One argument of every kind. */
kernel void everything(global float *out, constant float *weights, local float *row, float4 gain,
                       settings set, global int *absent, read_only image2d_t in, sampler_t sampler,
                       write_only image2d_t marked, uchar small) {
    const int2 at = (int2)(get_global_id(0), get_global_id(1));
    const float4 pixel = read_imagef(in, sampler, at + (int2)(set.shift, 0));
    row[get_local_id(0)] = pixel.x * gain.y;
    barrier(CLK_LOCAL_MEM_FENCE);
    const float mirrored = row[get_local_size(0) - 1 - get_local_id(0)];
    out[at.y * 16 + at.x] = mirrored * weights[at.y] + set.bias + (absent ? 100 : 0);
    write_imageui(marked, at, (uint4)(at.x, at.y, small, 9));
}

/* Gives other results unless its arguments overlap as they did. */
kernel void chain(global volatile uint *a, global volatile uint *b, global volatile uint *c,
                  global volatile uint *d, uint b_in_a, uint c_in_b) {
    a[b_in_a] += 1000;
    b[c_in_b] += b[0];
    c[1] = c[0] * 2;
    d[0] += a[b_in_a + c_in_b + 1];
}

kernel void sample_volume(read_only image3d_t volume, global uint *data) {
    data[get_global_id(0)] += get_image_depth(volume);
}

kernel void sample_rows(read_only image2d_t in, global uint *data) {
    data[get_global_id(0)] += read_imageui(in, (int2)(1, get_global_id(0))).x;
}

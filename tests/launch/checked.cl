/* A parameter of each kind, for the checks of MALICL_CHECK. */
typedef struct {
    int a, b;
} pair;

kernel void declared(global int *out, constant float *table, local int *scratch,
                     read_only image2d_t picture, sampler_t sampler, unsigned int count, float gain,
                     long big, float3 colour, pair both, uchar level) {
    *out = count + both.b + level;
}

/* An outer loop around two inner ones. The second has two loads and twelve multiply-adds. */
kernel void loops(global float4 *x, uint count) {
    float4 sum = 0.0f;
    for (uint pass = 0; pass < count; pass++) {
        for (uint i = 0; i < pass; i++)
            x[i] = sum;
        for (uint i = 0; i < count; i++) {
            const float4 a = x[i], b = x[count - i];
            sum = ((sum * a + b) * b + a) * a + b;
        }
    }
    x[0] = sum;
}

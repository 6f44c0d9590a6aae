/* Work of any chosen length: each word takes `rounds` steps of a random number generator. */
kernel void stir(global const uint4 *in, global uint4 *out, uint rounds) {
    uint4 words = in[get_global_id(0)];
    for (uint i = 0; i < rounds; i++)
        words = (words ^ (words >> 15)) * 2246822519U + 1;
    out[get_global_id(0)] = words;
}

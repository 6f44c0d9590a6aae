/* MODE 1 is right, 2 is wrong, 3 writes nothing, and 4 does not build. */
kernel void squares(global uint *out, uint count) {
    const uint i = get_global_id(0);
#if MODE == 4
#error this variant is broken
#elif MODE != 3
    if (i < count)
        out[i] = i * i + (MODE == 2 && i == count - 1);
#endif
}

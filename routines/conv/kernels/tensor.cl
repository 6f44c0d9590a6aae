/* How the kernels read and write runs of a tensor's elements, as floats whatever the tensor holds.
 *
 * Build options, where absent means 0:
 *     TYPE            TYPE_F32 or TYPE_F16
 *     ALIGNED         1 if every run starts at a multiple of RUN elements */
#ifndef ALIGNED
#define ALIGNED 0
#endif
#if TYPE == TYPE_F16
#define ELEMENT ushort
FROM_HALVES(widen1, )
FROM_HALVES(widen, RUN)
TO_HALVES(narrow1, )
TO_HALVES(narrow, RUN)
#else
#define ELEMENT float
#define widen1(value) (value)
#define widen(values) (values)
#define narrow1(value) (value)
#define narrow(values) (values)
#endif
typedef ELEMENT element;
typedef OF_RUN(ELEMENT) elements;

/* A run as it lies in a tensor. Mesa makes four loads of vload4, but mostly one of this. */
#define PLACED(count) __attribute__((aligned(sizeof(element) * (ALIGNED ? (count) : 1))))
typedef elements PLACED(RUN) placed_run;

/* Reads a run, or the `room` elements that are left and then zeros. */
INLINE floats read_run(global const element *from, int room) {
#if RUN == 4
    return widen(room >= RUN ? *(global const placed_run *)from
                             : (elements)(from[0], room > 1 ? from[1] : (element)0,
                                          room > 2 ? from[2] : (element)0, (element)0));
#else /* long runs are for CPUs, where a loop compiles much faster than unrolled code */
    if (room >= RUN)
        return widen(*(global const placed_run *)from);
    elements some = 0;
    ROLLED
    for (int i = 0; i < room; i++)
        ((element *)&some)[i] = from[i];
    return widen(some);
#endif
}

INLINE void write_run(global element *to, int room, floats values) {
    const elements run = narrow(values);
    if (room >= RUN) {
        *(global placed_run *)to = run;
    } else {
#if RUN == 4
        to[0] = run.x;
        if (room > 1)
            to[1] = run.y;
        if (room > 2)
            to[2] = run.z;
#else
        const elements some = run;
        ROLLED
        for (int i = 0; i < room; i++)
            to[i] = ((const element *)&some)[i];
#endif
    }
}

/* Whether a half can hold every one of the values. A NaN does not count as held. */
INLINE bool fit_halves(floats values) {
    return all(fabs(values) < 65520.0f);
}

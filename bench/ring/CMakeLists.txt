malicl_add_program(bench_ring bench ring SOURCES main.c plain.c KERNELS stir.cl
    LIBRARIES sample_support)

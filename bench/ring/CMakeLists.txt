malicl_add_program(bench_ring bench ring SOURCES main.c KERNELS stir.cl LIBRARIES sample_support)

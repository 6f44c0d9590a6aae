malicl_add_program(bench_peak bench peak SOURCES main.c KERNELS peak.cl LIBRARIES sample_support)

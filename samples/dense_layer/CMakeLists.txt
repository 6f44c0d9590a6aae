malicl_add_sample(dense_layer SOURCES example.c files.c job.c results.c ../sgemm/tuning.c
    LIBRARIES malicl::gemm)

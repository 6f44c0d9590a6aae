malicl_add_sample(sgemm SOURCES files.c job.c ladder.c tuning.c LIBRARIES malicl::gemm)

malicl_add_program(bench_sgemm bench sgemm
    SOURCES main.c clblast.c contender.c cublas.c openblas.c shapes.c
    LIBRARIES sample_support malicl::gemm ${CMAKE_DL_LIBS})

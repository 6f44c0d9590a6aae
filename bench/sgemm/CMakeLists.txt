malicl_add_program(bench_sgemm bench sgemm SOURCES main.c clblast.c contender.c cublas.c openblas.c
    LIBRARIES sample_support malicl::sgemm ${CMAKE_DL_LIBS})

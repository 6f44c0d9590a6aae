if(TARGET malicl::imageio)
    malicl_add_program(bench_picture bench picture SOURCES main.c
        LIBRARIES sample_support malicl::imageio)
endif()

malicl_add_program(bench_frame bench frame SOURCES main.c npp.c
    LIBRARIES sample_support frame_reference ${CMAKE_DL_LIBS})

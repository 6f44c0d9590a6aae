malicl_add_program(bench_conv bench conv SOURCES main.c layers.c
    LIBRARIES sample_support conv_reference)

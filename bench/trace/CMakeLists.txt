malicl_add_program(bench_trace_calls bench trace_calls SOURCES calls.c LIBRARIES malicl::common)

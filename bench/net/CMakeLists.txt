if(TARGET malicl::net)
    malicl_add_program(bench_net_call bench net_call SOURCES call.c LIBRARIES malicl::net)
endif()

if(NOT TARGET malicl::net)
    malicl_add_skipped_test(net "malicl::net is not built")
    return()
endif()

add_library(tiny_model STATIC tiny_model.c)
target_link_libraries(tiny_model PUBLIC malicl::net m)
malicl_set_warnings(tiny_model)
malicl_add_program(net_defaults tests net_defaults SOURCES net_defaults.c LIBRARIES tiny_model)
malicl_add_test(net_calls LIBRARIES tiny_model malicl::frame LABELS intel shared)
malicl_add_test(net_threads LIBRARIES tiny_model pthread LABELS threads)
malicl_add_test(net_on_mali LIBRARIES tiny_model fake_mali_fixture
    ENVIRONMENT ${FAKE_MALI_ENVIRONMENT})

malicl_add_python_test(net_bad_models NEEDS malicl_cli)
malicl_add_python_test(run_command NEEDS malicl_cli)
foreach(name IN ITEMS net_models net_nodes net_random)
    malicl_add_python_test(${name} NEEDS malicl_python)
endforeach()

# Every build compiles the fuzzer's code, and one with MALICL_SANITIZE=fuzzer-no-link links it.
add_library(net_fuzz_code OBJECT net_fuzz.c net_mutate.c)
target_link_libraries(net_fuzz_code PUBLIC malicl::net malicl::conv)
target_include_directories(net_fuzz_code PRIVATE ../../routines/net/src)
target_include_directories(net_fuzz_code SYSTEM PRIVATE
    "$<TARGET_PROPERTY:malicl_net,BINARY_DIR>/generated" "${PROTOBUF_C_INCLUDE_DIR}")
add_dependencies(net_fuzz_code malicl_net)
malicl_set_warnings(net_fuzz_code)
if(MALICL_SANITIZE MATCHES fuzzer)
    malicl_add_program(net_fuzz tests net_fuzz LIBRARIES net_fuzz_code -fsanitize=fuzzer)
    target_compile_definitions(malicl_net PRIVATE FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION)
endif()

add_library(gemm_problem STATIC problem.c)
target_include_directories(gemm_problem PUBLIC . "${PROJECT_SOURCE_DIR}/routines/gemm/src")
target_compile_definitions(gemm_problem PUBLIC "SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\"")
target_link_libraries(gemm_problem
    PUBLIC test_support malicl_gemm_archive malicl::core malicl::tune)
malicl_set_warnings(gemm_problem)

# The user's own tuning file is kept out of the tests.
set(environment "XDG_CONFIG_HOME=${CMAKE_CURRENT_BINARY_DIR}")
set(on_a_device LIBRARIES gemm_problem ENVIRONMENT ${environment})
set(on_the_fake LIBRARIES gemm_problem fake_mali_fixture
    ENVIRONMENT ${environment} ${FAKE_MALI_ENVIRONMENT})

malicl_add_test(gemm_kernels OCLGRIND LABELS intel ${on_a_device})
malicl_add_program(gemm_defaults tests gemm_defaults SOURCES gemm_defaults.c LIBRARIES gemm_problem)
malicl_add_oclgrind_test(gemm_defaults.oclgrind $<TARGET_FILE:gemm_defaults>)
malicl_add_test(gemm_numbers LABELS intel slow ${on_a_device})
malicl_add_test(gemm_calls ${on_a_device})
malicl_add_test(gemm_refusals ${on_a_device} LIBRARIES pthread)
malicl_add_test(gemm_events ${on_a_device})
malicl_add_test(gemm_table LABELS host ${on_the_fake})
malicl_add_test(gemm_on_mali ${on_the_fake})
malicl_add_test(gemm_tuning_file LABELS host ${on_the_fake})
malicl_add_python_test(sgemm_tune NEEDS sample_sgemm LABELS slow ENVIRONMENT ${environment})

# Each peer calls the routine through a small module.
function(add_peer_test name adapter)
    add_library(gemm_${adapter} MODULE ${adapter}.c)
    target_link_libraries(gemm_${adapter} PRIVATE malicl::gemm)
    malicl_set_warnings(gemm_${adapter})
    malicl_add_python_test(${name} ${ARGN}
        ENVIRONMENT ${environment} "ADAPTER=$<TARGET_FILE:gemm_${adapter}>")
endfunction()

if(NOT MALICL_SANITIZE AND NOT CMAKE_CROSSCOMPILING)
    add_peer_test(sgemm_netlib netlib_adapter)
    add_peer_test(gemm_onnx onnx_adapter)
endif()

add_library(sgemm_problem STATIC problem.c)
target_include_directories(sgemm_problem PUBLIC . "${PROJECT_SOURCE_DIR}/routines/sgemm/src")
target_compile_definitions(sgemm_problem PUBLIC "SOURCE_DIR=\"${PROJECT_SOURCE_DIR}\"")
target_link_libraries(sgemm_problem PUBLIC test_support malicl::sgemm)
malicl_set_warnings(sgemm_problem)

# PoCL would otherwise compile a kernel again for each work-group size. The user's own tuning file
# is kept out of it.
set(environment POCL_WORK_GROUP_SPECIALIZATION=0 "XDG_CONFIG_HOME=${CMAKE_CURRENT_BINARY_DIR}")

malicl_add_test(sgemm_kernels OCLGRIND LIBRARIES sgemm_problem ENVIRONMENT ${environment})
malicl_add_test(sgemm_contract LIBRARIES sgemm_problem ENVIRONMENT ${environment})
malicl_add_test(sgemm_table LIBRARIES sgemm_problem LABELS host)
malicl_add_test(sgemm_tuning_file LIBRARIES sgemm_problem LABELS host)
malicl_add_test(sgemm_on_mali LIBRARIES sgemm_problem fake_mali_fixture
    ENVIRONMENT ${environment} ${FAKE_MALI_ENVIRONMENT})
malicl_add_python_test(sgemm_tune NEEDS sample_sgemm LABELS slow ENVIRONMENT ${environment})

if(NOT MALICL_SANITIZE AND NOT CMAKE_CROSSCOMPILING)
    add_library(sgemm_netlib_adapter MODULE netlib_adapter.c)
    target_link_libraries(sgemm_netlib_adapter PRIVATE malicl::sgemm)
    malicl_set_warnings(sgemm_netlib_adapter)
    malicl_add_python_test(sgemm_netlib
        ENVIRONMENT ${environment} "ADAPTER=$<TARGET_FILE:sgemm_netlib_adapter>")
endif()

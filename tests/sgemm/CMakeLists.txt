# PoCL would otherwise compile a kernel again for each work-group size. The user's own tuning file
# is kept out of it.
set(environment POCL_WORK_GROUP_SPECIALIZATION=0 "XDG_CONFIG_HOME=${CMAKE_CURRENT_BINARY_DIR}")

malicl_add_python_test(sgemm_tune NEEDS sample_sgemm LABELS slow ENVIRONMENT ${environment})

if(NOT MALICL_SANITIZE AND NOT CMAKE_CROSSCOMPILING)
    add_library(sgemm_netlib_adapter MODULE netlib_adapter.c)
    target_link_libraries(sgemm_netlib_adapter PRIVATE malicl::sgemm)
    malicl_set_warnings(sgemm_netlib_adapter)
    malicl_add_python_test(sgemm_netlib
        ENVIRONMENT ${environment} "ADAPTER=$<TARGET_FILE:sgemm_netlib_adapter>")
endif()

# The user's own tuning file is kept out of the tests.
set(environment "XDG_CONFIG_HOME=${CMAKE_CURRENT_BINARY_DIR}")

malicl_add_python_test(sgemm_sample NEEDS sample_sgemm ENVIRONMENT ${environment})
malicl_add_python_test(dense_layer NEEDS sample_dense_layer fake_mali
    ENVIRONMENT ${environment} "OCLGRIND_DRIVER=${MALICL_OCLGRIND_DRIVER}")

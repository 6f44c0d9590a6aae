# PoCL would otherwise compile a kernel again for each work-group size. The user's own tuning file
# is kept out of it.
set(environment POCL_WORK_GROUP_SPECIALIZATION=0 "XDG_CONFIG_HOME=${CMAKE_CURRENT_BINARY_DIR}")

malicl_add_python_test(sgemm_sample NEEDS sample_sgemm ENVIRONMENT ${environment})
malicl_add_python_test(dense_layer NEEDS sample_dense_layer fake_mali ENVIRONMENT ${environment})

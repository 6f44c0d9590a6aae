malicl_add_test(tune KERNELS squares.cl LIBRARIES malicl::tune)
malicl_add_test(tune_on_mali KERNELS squares.cl LIBRARIES malicl::tune fake_mali_fixture
    ENVIRONMENT ${FAKE_MALI_ENVIRONMENT})
malicl_add_test(tuning_file LIBRARIES malicl::tune LABELS host)
target_compile_definitions(test_tuning_file PRIVATE "FIXTURES=\"${CMAKE_CURRENT_SOURCE_DIR}\"")

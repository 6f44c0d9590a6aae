malicl_add_test(core LIBRARIES malicl::core)
malicl_add_test(operand LIBRARIES malicl::core fake_mali_fixture
    ENVIRONMENT ${FAKE_MALI_ENVIRONMENT})

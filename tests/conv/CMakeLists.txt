malicl_add_test(conv OCLGRIND LIBRARIES conv_reference malicl::core LABELS intel)
target_include_directories(test_conv PRIVATE ../../routines/conv/src)
malicl_add_program(conv_defaults tests conv_defaults SOURCES conv_defaults.c LIBRARIES malicl::conv)
malicl_add_test(conv_calls LIBRARIES conv_reference pthread LABELS threads)
malicl_add_test(conv_on_mali LIBRARIES conv_reference fake_mali_fixture
    ENVIRONMENT ${FAKE_MALI_ENVIRONMENT})

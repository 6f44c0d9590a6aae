malicl_add_python_test(mali_kernel_stats LABELS host slow)

# It needs the arm64 root, so it runs only for the GPUs that MALICL_TEST_MESA_GPUS names.
if("$ENV{MALICL_TEST_MESA_GPUS}" STREQUAL "")
    malicl_add_skipped_test(mali_kernel_stats_mesa "configure with MALICL_TEST_MESA_GPUS=all in the environment")
else()
    malicl_add_python_test(mali_kernel_stats_mesa LABELS host slow
        ENVIRONMENT "MALICL_TEST_MESA_GPUS=$ENV{MALICL_TEST_MESA_GPUS}")
endif()

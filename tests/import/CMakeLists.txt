malicl_add_test(dma_buf_sync LABELS host)
target_link_options(test_dma_buf_sync PRIVATE LINKER:--wrap=ioctl)

malicl_add_test(import LIBRARIES fake_mali_fixture LABELS host ENVIRONMENT ${FAKE_MALI_ENVIRONMENT})

# PoCL shares the memory, Arm's driver imports it, and Mesa's keeps a copy.
malicl_add_test(import_fallback OCLGRIND)
malicl_add_test_command(import_fallback.arm COMMAND test_import_fallback
    ENVIRONMENT ${FAKE_MALI_ENVIRONMENT} FAKE_MALI_PROFILE=g610)
malicl_add_test_command(import_fallback.mesa COMMAND test_import_fallback
    ENVIRONMENT ${FAKE_MALI_ENVIRONMENT} FAKE_MALI_PROFILE=mesa EXPECT_COPIES=1)

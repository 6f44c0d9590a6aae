add_library(frame_harness STATIC harness.c)
target_link_libraries(frame_harness PUBLIC frame_reference test_support m)
malicl_set_warnings(frame_harness)

malicl_add_program(test_frame_kernels tests test_frame_kernels
    SOURCES test_frame_kernels.c LIBRARIES frame_harness)
malicl_add_oclgrind_test(frame_kernels.oclgrind $<TARGET_FILE:test_frame_kernels>)

malicl_add_test(frame LIBRARIES frame_harness LABELS intel)
malicl_add_test(frame_as_mali LIBRARIES frame_harness)
malicl_add_test(frame_on_mali LIBRARIES frame_harness fake_mali_fixture
    ENVIRONMENT ${FAKE_MALI_ENVIRONMENT})

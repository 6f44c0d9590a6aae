add_library(frame_harness STATIC harness.c)
target_link_libraries(frame_harness PUBLIC frame_reference test_support m)
malicl_set_warnings(frame_harness)

malicl_add_program(test_frame_kernels tests test_frame_kernels
    SOURCES test_frame_kernels.c LIBRARIES frame_harness)
malicl_add_oclgrind_test(frame_kernels.oclgrind $<TARGET_FILE:test_frame_kernels>)

# To store a program in the cache, PoCL must compile all of its kernels, and not just those that run.
set(uncached MALICL_NO_CACHE=1)
malicl_add_test(frame LIBRARIES frame_harness LABELS intel ENVIRONMENT ${uncached})
foreach(name frame_on_mali frame_refusals)
    malicl_add_test(${name} LIBRARIES frame_harness fake_mali_fixture pthread
        ENVIRONMENT ${FAKE_MALI_ENVIRONMENT} ${uncached})
endforeach()

# CI runs these two: on Intel's runtime and llvmpipe, and on Mesa's Mali driver.
malicl_add_program(test_frame_as_mali tests test_frame_as_mali
    SOURCES test_frame_as_mali.c LIBRARIES frame_harness)
malicl_add_program(frame_defaults tests frame_defaults
    SOURCES frame_defaults.c LIBRARIES malicl::frame)

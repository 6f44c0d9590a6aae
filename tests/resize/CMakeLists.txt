malicl_add_program(resize_defaults tests resize_defaults
    SOURCES resize_defaults.c LIBRARIES malicl::resize)

if(NOT TARGET malicl::imageio)
    malicl_add_skipped_test(resize "install libpng-dev")
    return()
endif()

# The tests reach the routine's private tuning table, to run every device's row on this one.
set(sample "${PROJECT_SOURCE_DIR}/samples/image_scaling")
add_library(resize_harness STATIC harness.c "${sample}/reference.c")
target_include_directories(resize_harness PUBLIC . ../support "${sample}"
    "${PROJECT_SOURCE_DIR}/routines/resize/src")
target_link_libraries(resize_harness PUBLIC malicl::resize malicl::core malicl::imageio m)
malicl_set_warnings(resize_harness)

# To store a program in the cache, PoCL must compile all of its kernels, and not just those that run.
set(uncached ENVIRONMENT MALICL_NO_CACHE=1)
malicl_add_test(resize LIBRARIES resize_harness ${uncached})
malicl_add_test(resize_events LIBRARIES malicl::resize pthread ${uncached})
malicl_add_program(test_resize_kernels tests test_resize_kernels
    SOURCES test_resize_kernels.c LIBRARIES test_support resize_harness)
malicl_add_oclgrind_test(resize_kernels.oclgrind $<TARGET_FILE:test_resize_kernels>)

malicl_add_program(scale_pixels tests scale_pixels SOURCES scale_pixels.c LIBRARIES resize_harness)
malicl_add_python_test(resize_peers ${uncached})
malicl_add_python_test(image_scaling NEEDS sample_image_scaling ${uncached})

add_library(test_support STATIC test_support.c)
target_include_directories(test_support PUBLIC .)
target_include_directories(test_support SYSTEM PUBLIC "${CMOCKA_INCLUDE_DIR}")
target_compile_definitions(test_support PUBLIC _GNU_SOURCE= _FILE_OFFSET_BITS=64)
target_link_libraries(test_support PUBLIC malicl::common "${CMOCKA_LIBRARY}")
malicl_set_warnings(test_support)

# A test's ENVIRONMENT, to make the fake Mali driver its only one. See tests/fake_mali/README.md.
set(FAKE_MALI_ENVIRONMENT
    "OCL_ICD_VENDORS=${PROJECT_BINARY_DIR}/tests/fake_mali/vendors" OCL_ICD_PLATFORM_SORT=none
    MALICL_DEVICE= CACHE INTERNAL "")
set(POCL_WITHOUT_PROFILING_ENVIRONMENT
    "OCL_ICD_VENDORS=${PROJECT_BINARY_DIR}/tests/fake_mali/pocl_without_profiling" CACHE INTERNAL "")
if(CMAKE_CROSSCOMPILING) # where there may be no ICD loader
    set(FAKE_MALI_ENVIRONMENT ${FAKE_MALI_ENVIRONMENT}
        "MALICL_OPENCL_LIBRARY=${PROJECT_BINARY_DIR}/tests/fake_mali/libmali.so" CACHE INTERNAL "")
endif()

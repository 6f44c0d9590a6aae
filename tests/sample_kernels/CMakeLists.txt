# The samples' kernels on their own, with guards around their output.
set(samples "${PROJECT_SOURCE_DIR}/samples")
malicl_add_test(sample_kernels OCLGRIND LIBRARIES malicl::testing
    KERNELS "${samples}/hello_world/add.cl" "${samples}/sobel/sobel.cl"
        "${samples}/fir_float/fir_float.cl" "${samples}/int64_atomics/int64_atomics.cl"
        "${samples}/zero_copy/invert.cl")

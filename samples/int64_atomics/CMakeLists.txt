malicl_add_sample(int64_atomics SOURCES ../../support/grey_input.c KERNELS int64_atomics.cl
    LIBRARIES malicl::imageio)

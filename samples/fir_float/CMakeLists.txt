malicl_add_sample(fir_float SOURCES ../../support/grey_input.c KERNELS fir_float.cl
    LIBRARIES malicl::imageio)

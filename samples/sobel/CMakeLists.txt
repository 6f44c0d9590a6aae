malicl_add_sample(sobel SOURCES ../../support/grey_input.c KERNELS sobel.cl
    LIBRARIES malicl::imageio)

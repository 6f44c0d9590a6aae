malicl_add_sample(image_scaling SOURCES reference.c KERNELS ../../assets/chart.png
    LIBRARIES malicl::imageio malicl::resize)

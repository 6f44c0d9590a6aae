malicl_add_sample(mandelbrot SOURCES reference.c renderer.c view.c KERNELS mandelbrot.cl
    LIBRARIES malicl::imageio)

set(sample "${PROJECT_SOURCE_DIR}/samples/mandelbrot")
malicl_add_program(bench_mandelbrot bench mandelbrot
    SOURCES main.c "${sample}/reference.c" "${sample}/renderer.c" "${sample}/view.c"
    KERNELS textbook.cl "${sample}/mandelbrot.cl" LIBRARIES sample_support)
target_include_directories(bench_mandelbrot PRIVATE "${sample}")

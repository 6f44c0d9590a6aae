# Results are checked against the sample's reference, which takes imageio's view of pixels.
if(TARGET malicl::imageio)
    set(sample "${PROJECT_SOURCE_DIR}/samples/image_scaling")
    malicl_add_program(bench_resize bench resize SOURCES main.c "${sample}/reference.c"
        LIBRARIES sample_support malicl::resize malicl::imageio)
    target_include_directories(bench_resize PRIVATE "${sample}")
endif()

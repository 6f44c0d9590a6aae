malicl_add_python_test(mandelbrot NEEDS sample_mandelbrot fake_mali)

if(TARGET sample_mandelbrot)
    set(small $<TARGET_FILE:sample_mandelbrot> --size 19x5 -o "${CMAKE_CURRENT_BINARY_DIR}/out.png")
    malicl_add_oclgrind_test(mandelbrot.direct.oclgrind ${small} --iterations 45)
    # The centre escapes before some of the pixels do, so the kernel meets the orbit's end.
    malicl_add_oclgrind_test(mandelbrot.perturbed.oclgrind ${small} --center 1e-9,1 --zoom 1e8
        --iterations 45)
endif()

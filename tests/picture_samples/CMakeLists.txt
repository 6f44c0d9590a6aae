malicl_add_python_test(picture_samples
    NEEDS sample_sobel sample_fir_float sample_int64_atomics fake_mali)

if(TARGET sample_sobel)
    foreach(name sobel fir_float)
        foreach(size 1x1 16x8 21x11)
            malicl_add_oclgrind_test(${name}.${size}.oclgrind $<TARGET_FILE:sample_${name}>
                --size ${size} --repeat 1 -o "${CMAKE_CURRENT_BINARY_DIR}/${name}_${size}.png")
        endforeach()
    endforeach()
    malicl_add_oclgrind_test(int64_atomics.oclgrind $<TARGET_FILE:sample_int64_atomics>
        --size 131x37 --repeat 1)
endif()

# The frames that frame_to_tensor and its kin work on. This is a library, and no sample.
if(TARGET malicl::imageio)
    add_library(frame_input STATIC check.c file.c input.c options.c raw.c speed.c stream.c y4m.c)
    target_include_directories(frame_input PUBLIC include)
    target_compile_definitions(frame_input PRIVATE _GNU_SOURCE _FILE_OFFSET_BITS=64)
    target_link_libraries(frame_input PUBLIC sample_support malicl::camera malicl::imageio
        PRIVATE frame_reference)
    malicl_set_warnings(frame_input)
endif()

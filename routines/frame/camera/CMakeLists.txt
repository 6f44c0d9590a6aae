malicl_add_library(camera SOURCES src/buffers.c src/device.c src/format.c src/stream.c
    PUBLIC malicl::frame)
target_compile_definitions(malicl_camera PRIVATE _GNU_SOURCE _FILE_OFFSET_BITS=64)

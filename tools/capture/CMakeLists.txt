# malicl::capture, the commands `capture` and `replay`, and the layer behind the first.
find_package(ZLIB QUIET)
if(NOT malicl_has_protobuf_c OR NOT ZLIB_FOUND)
    message(STATUS "malicl: capture and replay are off: "
        "install libprotobuf-c-dev, protobuf-c-compiler and zlib1g-dev")
    return()
endif()

file(GLOB sources CONFIGURE_DEPENDS src/*.c)
set(dependencies ZLIB::ZLIB m pthread)
malicl_add_library(capture SOURCES ${sources} KERNELS src/copy_rows.cl
    PUBLIC malicl::common PRIVATE ${dependencies})
malicl_compile_schemas(malicl_capture capture launch_dimensions)

malicl_add_command(capture "save one kernel launch of any program"
    SOURCES commands/capture_command.c LIBRARIES malicl_layer_run)
malicl_add_command(replay "run a captured launch, check it and time it"
    SOURCES commands/defines.c commands/description.c commands/guard.c commands/replay_command.c
    commands/tune.c commands/tune_space.c LIBRARIES malicl::capture malicl::tune malicl_dict)
target_include_directories(malicl_replay_command PRIVATE src)

include(../layer/AddLayer.cmake)
file(GLOB layer_sources CONFIGURE_DEPENDS layer/*.c)
malicl_add_layer(capture SOURCES ${layer_sources}
    LIBRARIES "$<TARGET_FILE:malicl_capture_archive>" "${PROTOBUF_C_LIBRARY}" ${dependencies})
add_dependencies(malicl_capture_layer malicl_capture_archive)
target_include_directories(malicl_capture_layer PRIVATE include src)
target_include_directories(malicl_capture_layer SYSTEM PRIVATE
    "${CMAKE_CURRENT_BINARY_DIR}/generated" "${PROTOBUF_C_INCLUDE_DIR}")

# See layer/direct.c.
file(STRINGS ../../common/loader/entry_points.inc wraps REGEX "^ENTRY_[A-Z]+\\(")
list(TRANSFORM wraps REPLACE "^[^,]*, *(cl[A-Za-z0-9]+).*" "LINKER:--wrap=\\1")
target_link_options(malicl_capture_layer PRIVATE ${wraps})

target_compile_definitions(malicl_capture PRIVATE _GNU_SOURCE= _FILE_OFFSET_BITS=64)

# malicl::capture, the commands `capture` and `replay`, and the layer behind the first.
find_program(MALICL_PROTOC_C protoc-c)
find_path(PROTOBUF_C_INCLUDE_DIR protobuf-c/protobuf-c.h)
find_library(PROTOBUF_C_LIBRARY protobuf-c)
find_package(ZLIB QUIET)
if(NOT MALICL_PROTOC_C OR NOT PROTOBUF_C_INCLUDE_DIR OR NOT PROTOBUF_C_LIBRARY OR NOT ZLIB_FOUND)
    message(STATUS "malicl: capture and replay are off: "
        "install libprotobuf-c-dev, protobuf-c-compiler and zlib1g-dev")
    return()
endif()

set(generated "${CMAKE_CURRENT_BINARY_DIR}/generated")
file(MAKE_DIRECTORY "${generated}")
file(GLOB sources CONFIGURE_DEPENDS src/*.c)
foreach(name capture launch_dimensions)
    add_custom_command(OUTPUT "${generated}/${name}.pb-c.c" "${generated}/${name}.pb-c.h"
        COMMAND "${MALICL_PROTOC_C}" "--c_out=${generated}" ${name}.proto
        WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}/proto"
        DEPENDS proto/${name}.proto VERBATIM)
    set_source_files_properties("${generated}/${name}.pb-c.c" PROPERTIES COMPILE_OPTIONS -w)
    list(APPEND sources "${generated}/${name}.pb-c.c")
endforeach()

set(dependencies "${PROTOBUF_C_LIBRARY}" ZLIB::ZLIB m pthread)
malicl_add_library(capture SOURCES ${sources} KERNELS src/copy_rows.cl
    PUBLIC malicl::common PRIVATE ${dependencies})

malicl_add_command(capture "save one kernel launch of any program"
    SOURCES commands/capture_command.c LIBRARIES malicl_layer_run)
malicl_add_command(replay "run a captured launch, check it and time it"
    SOURCES commands/defines.c commands/description.c commands/guard.c commands/replay_command.c
    commands/tune.c commands/tune_space.c LIBRARIES malicl::capture malicl::tune malicl_dict)
target_include_directories(malicl_replay_command PRIVATE src)

include(../layer/AddLayer.cmake)
file(GLOB layer_sources CONFIGURE_DEPENDS layer/*.c)
malicl_add_layer(capture SOURCES ${layer_sources}
    LIBRARIES "$<TARGET_FILE:malicl_capture_archive>" ${dependencies})
add_dependencies(malicl_capture_layer malicl_capture_archive)
target_include_directories(malicl_capture_layer PRIVATE include src)

# See layer/direct.c.
file(STRINGS ../../common/loader/entry_points.inc wraps REGEX "^ENTRY_[A-Z]+\\(")
list(TRANSFORM wraps REPLACE "^[^,]*, *(cl[A-Za-z0-9]+).*" "LINKER:--wrap=\\1")
target_link_options(malicl_capture_layer PRIVATE ${wraps})

foreach(target malicl_capture malicl_capture_layer)
    target_include_directories(${target} SYSTEM PRIVATE "${generated}" "${PROTOBUF_C_INCLUDE_DIR}")
endforeach()
target_compile_definitions(malicl_capture PRIVATE _GNU_SOURCE= _FILE_OFFSET_BITS=64)

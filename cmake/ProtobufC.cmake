# Finds protobuf-c, for networks and captures. Programs link it as a shared library, which the
# `deploy` target packs for a board.
find_program(MALICL_PROTOC_C protoc-c)
find_path(PROTOBUF_C_INCLUDE_DIR protobuf-c/protobuf-c.h)
find_library(PROTOBUF_C_LIBRARY protobuf-c)
set(malicl_has_protobuf_c OFF)
if(MALICL_PROTOC_C AND PROTOBUF_C_INCLUDE_DIR AND PROTOBUF_C_LIBRARY)
    set(malicl_has_protobuf_c ON)
endif()

# malicl_compile_schemas(TARGET NAME...) adds the code for each proto/NAME.proto to a library.
# The headers go into generated/, in the current binary folder.
function(malicl_compile_schemas target)
    set(folder "${CMAKE_CURRENT_BINARY_DIR}/generated")
    file(MAKE_DIRECTORY "${folder}")
    foreach(name IN LISTS ARGN)
        add_custom_command(OUTPUT "${folder}/${name}.pb-c.c" "${folder}/${name}.pb-c.h"
            COMMAND "${MALICL_PROTOC_C}" "--c_out=${folder}" ${name}.proto
            WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}/proto"
            DEPENDS proto/${name}.proto VERBATIM)
        set_source_files_properties("${folder}/${name}.pb-c.c" PROPERTIES COMPILE_OPTIONS -w)
        target_sources(${target} PRIVATE "${folder}/${name}.pb-c.c")
    endforeach()
    target_include_directories(${target} SYSTEM PRIVATE "${folder}" "${PROTOBUF_C_INCLUDE_DIR}")
    target_link_libraries(${target} PRIVATE "${PROTOBUF_C_LIBRARY}")
endfunction()

find_program(MALICL_PROTOC_C protoc-c)
find_path(PROTOBUF_C_INCLUDE_DIR protobuf-c/protobuf-c.h)
find_library(PROTOBUF_C_LIBRARY protobuf-c)
if(NOT MALICL_PROTOC_C OR NOT PROTOBUF_C_INCLUDE_DIR OR NOT PROTOBUF_C_LIBRARY)
    message(STATUS "malicl: networks are off: install libprotobuf-c-dev and protobuf-c-compiler")
    return()
endif()

set(generated "${CMAKE_CURRENT_BINARY_DIR}/generated")
file(MAKE_DIRECTORY "${generated}")
add_custom_command(OUTPUT "${generated}/model.pb-c.c" "${generated}/model.pb-c.h"
    COMMAND "${MALICL_PROTOC_C}" "--c_out=${generated}" model.proto
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}/proto" DEPENDS proto/model.proto VERBATIM)
set_source_files_properties("${generated}/model.pb-c.c" PROPERTIES COMPILE_OPTIONS -w)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.c)
file(GLOB kernels CONFIGURE_DEPENDS kernels/*.cl)
malicl_add_library(net SOURCES ${sources} "${generated}/model.pb-c.c"
    KERNELS ${kernels} ../core/kernels/curve.cl
    PUBLIC malicl::common PRIVATE malicl::conv malicl::core "${PROTOBUF_C_LIBRARY}" m)
target_include_directories(malicl_net SYSTEM PRIVATE "${generated}" "${PROTOBUF_C_INCLUDE_DIR}")

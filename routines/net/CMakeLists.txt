if(NOT malicl_has_protobuf_c)
    message(STATUS "malicl: networks are off: install libprotobuf-c-dev and protobuf-c-compiler")
    return()
endif()

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.c)
file(GLOB kernels CONFIGURE_DEPENDS kernels/*.cl)
malicl_add_library(net SOURCES ${sources} KERNELS ${kernels} ../core/kernels/curve.cl
    PUBLIC malicl::common PRIVATE malicl::conv malicl::core m)
malicl_compile_schemas(malicl_net model)

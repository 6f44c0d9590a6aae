malicl_add_library(loader STATIC SOURCES src/calls.c src/layers.c src/loader.c src/version.c
    PUBLIC malicl::opencl_headers PRIVATE ${CMAKE_DL_LIBS} pthread)
# Wherever it stands on a link line, it is taken in, and so wins over a libOpenCL that comes later.
target_link_options(malicl_loader INTERFACE LINKER:-u,clGetPlatformIDs)

# What the trace and capture layers share: see layer.h, layer_run.h and AddLayer.cmake.

add_library(malicl_layer OBJECT dlsym.c extensions.c preload.c route.c)
set_target_properties(malicl_layer PROPERTIES POSITION_INDEPENDENT_CODE ON)
# The loader's entry_points.inc, and malicl::common's headers without its link to OpenCL.
target_include_directories(malicl_layer PUBLIC . ../../common/loader
    "$<TARGET_PROPERTY:malicl_common,INTERFACE_INCLUDE_DIRECTORIES>")
target_compile_definitions(malicl_layer PUBLIC _GNU_SOURCE= _FILE_OFFSET_BITS=64)
target_link_libraries(malicl_layer PUBLIC malicl::opencl_headers ${CMAKE_DL_LIBS} pthread)
set_source_files_properties(dlsym.c PROPERTIES
    COMPILE_OPTIONS "-O2;-foptimize-sibling-calls;-fno-sanitize=all")
malicl_set_warnings(malicl_layer)

add_library(malicl_layer_run STATIC layer_run.c)
target_include_directories(malicl_layer_run PUBLIC .)
target_link_libraries(malicl_layer_run PUBLIC malicl_command)
malicl_set_warnings(malicl_layer_run)

file(GLOB sources CONFIGURE_DEPENDS src/*.c)
file(GLOB kernels CONFIGURE_DEPENDS kernels/*.cl)
malicl_add_library(frame SOURCES ${sources} KERNELS ${kernels} ../core/kernels/filter.cl
    PUBLIC malicl::common PRIVATE malicl::core m)

# What the sample, the benchmark and the tests check their results against. It is not installed.
add_library(frame_reference STATIC EXCLUDE_FROM_ALL reference/frame_reference.c)
target_include_directories(frame_reference PUBLIC reference)
target_link_libraries(frame_reference PUBLIC malicl::frame PRIVATE m)
malicl_set_warnings(frame_reference)

add_subdirectory(camera)

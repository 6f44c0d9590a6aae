file(GLOB sources CONFIGURE_DEPENDS src/*.c)
file(GLOB kernels CONFIGURE_DEPENDS kernels/*.cl)
malicl_add_library(conv SOURCES ${sources} KERNELS ${kernels} ../core/kernels/curve.cl
    PUBLIC malicl::common malicl::tune PRIVATE malicl::core m)

# What the benchmark and the tests check their results against. It is not installed.
add_library(conv_reference STATIC EXCLUDE_FROM_ALL reference/conv_reference.c)
target_include_directories(conv_reference PUBLIC reference)
target_link_libraries(conv_reference PUBLIC malicl::conv PRIVATE m)
malicl_set_warnings(conv_reference)

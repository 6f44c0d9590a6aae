file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/*.c)
file(GLOB_RECURSE kernels CONFIGURE_DEPENDS kernels/*.cl)
malicl_add_library(gemm SOURCES ${sources} KERNELS ${kernels}
    PUBLIC malicl::common PRIVATE malicl::core malicl::tune m)

# <malicl/sgemm.h> holds only aliases.
add_library(malicl_sgemm INTERFACE)
target_link_libraries(malicl_sgemm INTERFACE malicl::gemm)
malicl_publish_library(sgemm)

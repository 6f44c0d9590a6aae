file(GLOB sources CONFIGURE_DEPENDS src/*.c)
file(GLOB kernels CONFIGURE_DEPENDS kernels/*.cl)
list(FILTER sources EXCLUDE REGEX "/sgemm\\.c$")
malicl_add_library(gemm SOURCES ${sources} KERNELS ${kernels}
    PUBLIC malicl::common PRIVATE malicl::core malicl::tune m)
malicl_add_library(sgemm SOURCES src/sgemm.c PUBLIC malicl::gemm)

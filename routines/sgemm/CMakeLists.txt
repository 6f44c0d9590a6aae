file(GLOB sources CONFIGURE_DEPENDS src/*.c)
file(GLOB kernels CONFIGURE_DEPENDS kernels/*.cl)
malicl_add_library(sgemm SOURCES ${sources} KERNELS ${kernels} PUBLIC malicl::common PRIVATE m)

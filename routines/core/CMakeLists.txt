file(GLOB sources CONFIGURE_DEPENDS src/*.c)
malicl_add_library(core INTERNAL SOURCES ${sources} KERNELS kernels/nothing.cl PUBLIC malicl::common)

file(GLOB sources CONFIGURE_DEPENDS src/*.c)
malicl_add_library(core INTERNAL SOURCES ${sources} PUBLIC malicl::common
    KERNELS kernels/activation.cl kernels/nothing.cl kernels/prelude.cl)

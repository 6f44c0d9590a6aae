file(GLOB sources CONFIGURE_DEPENDS src/*.c)
malicl_add_library(tune SOURCES ${sources} PUBLIC malicl::common PRIVATE m)

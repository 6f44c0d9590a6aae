file(GLOB sources CONFIGURE_DEPENDS src/*.c)
malicl_add_library(trace SOURCES ${sources} PUBLIC malicl::common)
target_compile_definitions(malicl_trace PRIVATE _GNU_SOURCE= _FILE_OFFSET_BITS=64)

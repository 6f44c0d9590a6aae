file(GLOB sources CONFIGURE_DEPENDS src/*.c)
malicl_add_library(trace SOURCES ${sources} $<TARGET_OBJECTS:malicl_dict> PUBLIC malicl::common)
target_include_directories(malicl_trace PRIVATE ../dict)
target_compile_definitions(malicl_trace PRIVATE _GNU_SOURCE= _FILE_OFFSET_BITS=64)

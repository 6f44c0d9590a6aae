file(GLOB sources CONFIGURE_DEPENDS src/*.c)
file(GLOB kernels CONFIGURE_DEPENDS kernels/*.cl)
malicl_add_library(resize SOURCES ${sources} KERNELS ${kernels}
    PUBLIC malicl::common malicl::tune PRIVATE malicl::core m)
target_include_directories(malicl_resize PRIVATE ../core/kernels)
# A fused multiply-add would move the edges of a filter's window on Arm, but not on x86.
set_source_files_properties(src/tables.c PROPERTIES COMPILE_OPTIONS -ffp-contract=off)
